# bottega itself says what can come next, so this stays right as it changes.
function __bottega_complete
    set -l words (commandline -opc)
    set -l typed (commandline -ct)
    set -l lines ($words[1] --complete $words[2..] "$typed" 2>/dev/null)
    if test "$lines[1]" = :files
        __fish_complete_path "$typed"
    else
        string join \n -- $lines
    end
end
complete -c bottega -f -a '(__bottega_complete)'
