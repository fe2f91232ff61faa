"""Random functions of one number, written out in each language, together with the lines that their calls run."""
import random
from dataclasses import dataclass

ARGUMENTS = (0, 3, 8)


@dataclass
class Spelling:
    """How a language writes each construct. A pair opens and closes a block. `bare` allows a block with no braces."""

    file: str
    command: str
    head: str
    function: tuple
    branch: tuple
    loop: tuple
    add: str
    leave: str
    call: str
    main: tuple = ("", "")
    bare: bool = False


def like_c(file, command, head, function, call, main=("", ""), counter="int i{depth} = 0", end=";"):
    loop = f"for ({counter}; i{{depth}} < 2; i{{depth}}++) {{{{"
    return Spelling(file, command, head, (function, "}"), ("if (n % {a} == {b}) {{", "} else {", "}"), (loop, "}"),
                    "n = n + {a}" + end, "return n" + end, call, main, bare=True)


STRICT = "-Wall -Wextra -pedantic -Werror"
SPELLINGS = [
    Spelling("a.py", "python3 -W error a.py", "", ("def f{name}(n):", ""), ("if n % {a} == {b}:", "else:", ""),
             ("for _ in range(2):", ""), "n += {a}", "return n", "print(f{name}({n}))"),
    like_c("a.mjs", "node a.mjs", "", "function f{name}(n) {{", "console.log(f{name}({n}))",
           counter="let i{depth} = 0", end=""),
    like_c("a.ts", "tsc --strict --noUnusedLocals --allowUnreachableCode --lib es5,dom a.ts && node a.js",
           "", "function f{name}(n: number): number {{", "console.log(f{name}({n}));", counter="let i{depth} = 0"),
    Spelling("a.go", "go run a.go", 'package main; import "fmt"', ("func f{name}(n int) int {{", "}"),
             ("if n%{a} == {b} {{", "} else {", "}"), ("for i := 0; i < 2; i++ {{", "}"), "n += {a}", "return n",
             "fmt.Println(f{name}({n}))", ("func main() {", "}")),
    Spelling("a.rs", "rustc -D warnings -A unreachable_code -A unused_mut a.rs && ./a", "",
             ("fn f{name}(mut n: i32) -> i32 {{", "}"), ("if n % {a} == {b} {{", "} else {", "}"),
             ("for _ in 0..2 {{", "}"), "n += {a};", "return n;", 'println!("{{}}", f{name}({n}));',
             ("fn main() {", "}")),
    like_c("a.c", f"gcc -std=c89 {STRICT} -Wmissing-prototypes a.c -o a && ./a",
           "#include <stdio.h>\nint i1, i2, i3, i4;", "static int f{name}(int n) {{", 'printf("%d\\n", f{name}({n}));',
           ("int main(void) {", "return 0; }"), counter="i{depth} = 0"),
    like_c("a.cpp", f"clang++-19 -std=c++20 {STRICT} -Wold-style-cast a.cpp -o a && ./a", "#include <cstdio>",
           "int f{name}(int n) {{", 'std::printf("%d\\n", f{name}({n}));', ("int main() {", "}")),
    like_c("A.java", "javac -Xlint:all -Werror A.java && java A", "class A {", "static int f{name}(int n) {{",
           "System.out.println(f{name}({n}));", ("public static void main(String[] words) {", "} }")),
    Spelling("a.rb", "ruby -w a.rb", "", ("def f{name}(n)", "end"), ("if n % {a} == {b}", "else", "end"),
             ("2.times do", "end"), "n += {a}", "return n", "puts f{name}({n})"),
    Spelling("a.sh", "sh -eu a.sh -a -b", 'while getopts ab flag; do ! true; echo "$flag $?"; done',
             ("f{name}() {{", "}"), ("if [ $((n % {a})) = {b} ]; then", "else", "fi"),
             ("for _ in 1 2; do", "done"), "n=$((n + {a}))", 'echo "$n $? $#"; return', "n={n}; f{name} one two")]


class Left(Exception):
    """The function has returned."""


class Program:
    def __init__(self, spelling, seed, functions):
        self.spelling, self.random = spelling, random.Random(seed)
        self.lines, self.statements, self.reached = spelling.head.split("\n"), set(), set()
        for name in range(functions):
            self.write(0, spelling.function[0].format(name=name))
            steps = self.block(1, may_leave=False) + [self.leave(1)]
            self.write(0, spelling.function[1])
            for argument in ARGUMENTS:
                try:
                    self.run(steps, argument)
                except Left:
                    pass
        calls = [spelling.call.format(name=name, n=n) for name in range(functions) for n in ARGUMENTS]
        self.text = "\n".join([*self.lines, spelling.main[0], *calls, spelling.main[1], ""])

    def write(self, depth, text):
        self.lines.append("    " * depth + text)

    def statement(self, depth, text, action):
        self.write(depth, text)
        self.statements.add(len(self.lines))
        return len(self.lines), action

    def run(self, steps, number):
        for line, action in steps:
            self.reached.add(line)
            number = action(number)
        return number

    def block(self, depth, may_leave=True):
        kinds = [self.add] + [self.branch, self.branch, self.loop] * (depth < 4)
        steps = [self.random.choice(kinds)(depth) for _ in range(self.random.randint(1, 2))]
        return steps + ([self.leave(depth)] if may_leave and self.random.random() < 0.3 else [])

    def add(self, depth):
        amount = self.random.randint(1, 5)
        return self.statement(depth, self.spelling.add.format(a=amount), lambda number: number + amount)

    def leave(self, depth):
        def action(number):
            raise Left
        return self.statement(depth, self.spelling.leave, action)

    def branch(self, depth):
        opening, otherwise, closing = self.spelling.branch
        divisor, rest, then, other = self.random.randint(2, 5), self.random.randint(0, 1), [], []
        is_bare = self.spelling.bare and self.random.random() < 0.4
        step = self.statement(depth, opening.format(a=divisor, b=rest).removesuffix(" {" * is_bare),
                              lambda number: self.run(then if number % divisor == rest else other, number))
        then += [self.random.choice([self.add, self.leave])(depth + 1)] if is_bare else self.block(depth + 1)
        if self.random.random() < 0.5:
            self.write(depth, "else" if is_bare else otherwise)
            other += [self.add(depth + 1)] if is_bare else self.block(depth + 1, may_leave=False)
        self.write(depth, "" if is_bare else closing)
        return step

    def loop(self, depth):
        body = []
        step = self.statement(depth, self.spelling.loop[0].format(depth=depth),
                              lambda number: self.run(body, self.run(body, number)))
        body += self.block(depth + 1, may_leave=False)
        self.write(depth, self.spelling.loop[1])
        return step
