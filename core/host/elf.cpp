#include "core/host/elf.hpp"

#include <link.h>
#include <unistd.h>

#include <array>
#include <cstring>
#include <optional>

namespace bottega {
namespace {

using FileHeader = ElfW(Ehdr);
using Segment = ElfW(Phdr);
using Section = ElfW(Shdr);
using Symbol = ElfW(Sym);

template <class T>
std::optional<T> RecordAt(const Descriptor& file, std::size_t offset) {
  T record{};
  const bool is_whole =
      ::pread(file.get(), &record, sizeof record, static_cast<off_t>(offset)) == sizeof record;
  return is_whole ? std::optional(record) : std::nullopt;
}

std::optional<FileHeader> HeaderOf(const Descriptor& file) {
  const auto header = RecordAt<FileHeader>(file, 0);
  return header && std::memcmp(header->e_ident, ELFMAG, SELFMAG) == 0 ? header : std::nullopt;
}

/// A long name is cut.
std::string NameAt(const Descriptor& file, std::size_t offset) {
  std::array<char, 128> name{};
  if (::pread(file.get(), name.data(), name.size() - 1, static_cast<off_t>(offset)) < 0) return {};
  return name.data();
}

Strings DefinedIn(const Descriptor& file, const Section& symbols, const Section& names) {
  Strings defined;
  for (std::size_t at = 0; at < symbols.sh_size; at += sizeof(Symbol)) {
    const auto symbol = RecordAt<Symbol>(file, symbols.sh_offset + at);
    if (!symbol) break;
    // The names of symbol versions are the absolute ones.
    const bool is_defined = symbol->st_shndx != SHN_UNDEF && symbol->st_shndx != SHN_ABS;
    if (!is_defined || ELF64_ST_BIND(symbol->st_info) == STB_LOCAL) continue;
    defined.push_back(NameAt(file, names.sh_offset + symbol->st_name));
  }
  return defined;
}

}  // namespace

bool IsCutShort(const Descriptor& library) {
  const auto header = HeaderOf(library);
  for (std::size_t index = 0; header && index < header->e_phnum; ++index) {
    const auto segment = RecordAt<Segment>(library, header->e_phoff + index * header->e_phentsize);
    if (!segment) return true;
    const std::size_t end = segment->p_offset + segment->p_filesz;
    if (segment->p_filesz > 0 && !RecordAt<char>(library, end - 1)) return true;
  }
  return false;
}

Strings ExportsOf(const Descriptor& library) {
  const auto header = HeaderOf(library);
  if (!header) return {};
  const auto section_at = [&](std::size_t index) {
    return RecordAt<Section>(library, header->e_shoff + index * header->e_shentsize);
  };
  for (std::size_t index = 0; index < header->e_shnum; ++index) {
    const auto symbols = section_at(index);
    if (!symbols || symbols->sh_type != SHT_DYNSYM) continue;
    if (const auto names = section_at(symbols->sh_link))
      return DefinedIn(library, *symbols, *names);
  }
  return {};
}

}  // namespace bottega
