# bottega_fuzzer(NAME SEEDS folders... SOURCES files...) builds NAME.cpp, with only the sources that
# it needs, as fuzz_NAME. Paths start at the project's root. NAME.dict, if there is one, lists words.
# A target whose code needs most of a layer names that in LAYERS instead.
function(bottega_fuzzer name)
  cmake_parse_arguments(PARSE_ARGV 1 fuzzer "" "" "SEEDS;SOURCES;LAYERS")
  if(NOT fuzzer_LAYERS)
    list(APPEND fuzzer_SOURCES core/system/error.cpp core/system/text.cpp)
  endif()
  list(TRANSFORM fuzzer_SOURCES PREPEND ${PROJECT_SOURCE_DIR}/)
  if(BOTTEGA_FUZZ)
    add_executable(fuzz_${name} ${name}.cpp ${fuzzer_SOURCES})
    target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
    foreach(folder IN LISTS fuzzer_SEEDS)
      file(COPY ${PROJECT_SOURCE_DIR}/${folder}/ DESTINATION ${PROJECT_BINARY_DIR}/corpus/${name})
    endforeach()
  else()
    # Never built: this puts the file in the compile database, for clang-tidy.
    add_library(fuzz_${name} OBJECT EXCLUDE_FROM_ALL ${name}.cpp)
  endif()
  # Its sources come from several folders, whose private names may be alike.
  set_target_properties(fuzz_${name} PROPERTIES UNITY_BUILD OFF)
  target_include_directories(fuzz_${name} PRIVATE ${PROJECT_SOURCE_DIR} ..)
  target_link_libraries(fuzz_${name} PRIVATE Bottega::SDK fmt::fmt PkgConfig::cmark PkgConfig::utf8proc
    ${fuzzer_LAYERS})
endfunction()

bottega_fuzzer(document SEEDS tests/fuzz/seeds/document profiles/templates
  SOURCES core/markdown/blocks.cpp core/markdown/embed.cpp core/markdown/line_marks.cpp core/markdown/outline.cpp
          core/markdown/sections.cpp core/node/questions.cpp core/system/descriptor.cpp core/system/files.cpp
          core/task/document.cpp core/task/plan.cpp)
bottega_fuzzer(gherkin SEEDS tests/core/gherkin/features
  SOURCES core/atdd/scenarios.cpp core/gherkin/keywords.cpp core/gherkin/line.cpp core/gherkin/parser.cpp
          core/system/descriptor.cpp core/system/files.cpp core/system/hash.cpp core/system/json_file.cpp)
# The keywords are read for each input, so it gets only the languages of its seeds.
file(READ ${PROJECT_SOURCE_DIR}/profiles/gherkin/keywords.json all_languages)
set(languages "{}")
foreach(code en fr ja)
  string(JSON keywords GET "${all_languages}" ${code})
  string(JSON languages SET "${languages}" ${code} "${keywords}")
endforeach()
file(WRITE ${CMAKE_CURRENT_BINARY_DIR}/gherkin/keywords.json "${languages}")
target_compile_definitions(fuzz_gherkin PRIVATE BOTTEGA_PROFILES="${CMAKE_CURRENT_BINARY_DIR}")
target_link_libraries(fuzz_gherkin PRIVATE PkgConfig::nettle)
bottega_fuzzer(secrets SEEDS tests/fuzz/seeds/secrets
  SOURCES core/config/secret_values.cpp core/config/secrets.cpp core/system/descriptor.cpp core/system/files.cpp
          core/system/masker.cpp)
bottega_fuzzer(secret_values SEEDS tests/fuzz/seeds/secret_values
  SOURCES core/config/secret_values.cpp core/system/descriptor.cpp core/system/files.cpp core/system/masker.cpp)
bottega_fuzzer(inert SEEDS tests/fuzz/seeds/inert SOURCES core/markdown/inert.cpp)
bottega_fuzzer(streams SEEDS tests/recordings/acp tests/recordings/claude tests/recordings/codex tests/recordings/opencode
  SOURCES plugins/acp/bridge/client.cpp plugins/acp/bridge/consent.cpp plugins/acp/stream.cpp
          plugins/claude/stream.cpp plugins/codex/stream.cpp plugins/opencode/stream.cpp)
target_compile_definitions(fuzz_streams PRIVATE BOTTEGA_VERSION="${PROJECT_VERSION}")
bottega_fuzzer(reports SEEDS tests/fuzz/seeds/reports
  SOURCES core/results/formats.cpp core/results/junit.cpp core/results/records.cpp
          core/results/cargo.cpp core/results/ctest.cpp core/results/go.cpp
          core/results/overlap.cpp core/results/steady_parts.cpp
          core/results/report.cpp core/results/tap.cpp core/system/line_splitter.cpp)
target_link_libraries(fuzz_reports PRIVATE pugixml::pugixml)
bottega_fuzzer(variable_use SEEDS tests/fuzz/seeds/variable_use SOURCES core/dispatch/variable_use.cpp)
bottega_fuzzer(write_errors SEEDS tests/fuzz/seeds/write_errors
  SOURCES core/dispatch/refused_writes.cpp core/process/landlock.cpp core/process/path_rules.cpp
          core/system/descriptor.cpp core/system/files.cpp)
bottega_fuzzer(commit_ids SEEDS tests/fuzz/seeds/commit_ids LAYERS bottega_git)
bottega_fuzzer(source_files SEEDS tests/fuzz/seeds/source_files LAYERS bottega_proof)
add_dependencies(fuzz_source_files bottega_grammars)
bottega_fuzzer(ci_commands SEEDS tests/fuzz/seeds/ci_commands LAYERS bottega_proof)
bottega_fuzzer(test_configuration SEEDS tests/fuzz/seeds/test_configuration LAYERS bottega_proof)
# A target looks for profiles and grammars as the program does, from the folder above its own.
foreach(folder lib share)
  file(CREATE_LINK ${PROJECT_BINARY_DIR}/${folder} ${PROJECT_BINARY_DIR}/tests/${folder} SYMBOLIC)
endforeach()
