# RSpec loads this by SPEC_OPTS. It writes what became of each example, and skips the failures that are expected.
require "pathname"
require "securerandom"

module BottegaResults
  # From here on, the runners that examples start write no results.
  FOLDER = ENV.delete("BOTTEGA_RESULTS")
  TREE = ENV.fetch("BOTTEGA_TREE", Dir.pwd)
  SELECTION = ENV.delete("BOTTEGA_SELECTED")
  LINES = []

  def self.key(file, group, name)
    path = Pathname.new(File.expand_path(file)).relative_path_from(Pathname.new(TREE)).to_s
    [path, group, name].map { |part| part.gsub("#{TREE}/", "").split.join(" ") }
  end

  # An example with no description is named by its matcher, or else by its line, which moves.
  def self.key_of(example)
    name = example.description.sub(/\Aexample at .*/, "example")
    key(example.metadata[:rerun_file_path], example.example_group.metadata[:full_description], name)
  end

  def self.expected?(file, group, name)
    @expected ||= File.readlines(ENV.fetch("BOTTEGA_EXPECTED", File::NULL), chomp: true, encoding: "UTF-8")
    @expected.any? do |line|
      _, own_file, own_group, _, *parts = line.split("\t", -1)
      [own_file, own_group] == [file, group] && name.match?(/\A#{parts.map { |part| Regexp.escape(part) }.join(".*")}\z/)
    end
  end

  def self.write(text)
    @path ||= FOLDER && File.join(FOLDER, "#{SecureRandom.hex(8)}.records")
    File.write(@path, text, mode: "a") if @path
  end

  module Reporter
    def start(*)
      BottegaResults.write("bottega-results 1\n")
      super
    end

    { example_passed: "passed", example_failed: "failed", example_pending: "skipped" }.each do |event, outcome|
      define_method(event) do |example|
        LINES << [outcome, *BottegaResults.key_of(example)].join("\t")
        super(example)
      end
    end

    def notify_non_example_exception(exception, context)
      file = context[/ while loading (.*)\.$/, 1]
      LINES << ["unloaded", *BottegaResults.key(file, "", File.basename(file))].join("\t") if file
      super
    end

    def finish
      BottegaResults.write([*LINES.slice!(0..-1), "end\n"].join("\n"))
      super
    end
  end

  # It runs only the selected files, or all if none is listed, and stops at the first failure.
  module Configuration
    def files_to_run
      selected = File.readlines(SELECTION, chomp: true, encoding: "UTF-8").map { |file| File.join(TREE, file) }
      super.select { |file| selected.empty? || selected.include?(File.expand_path(file)) }
    end

    def fail_fast
      true
    end
  end

  module Example
    private

    def finish(reporter)
      if @exception && BottegaResults.expected?(*BottegaResults.key_of(self))
        @exception = nil
        execution_result.pending_message = "known failure"
      end
      super
    end
  end
end

RSpec::Core::Reporter.prepend(BottegaResults::Reporter)
RSpec::Core::Example.prepend(BottegaResults::Example)
RSpec::Core::Configuration.prepend(BottegaResults::Configuration) if BottegaResults::SELECTION
