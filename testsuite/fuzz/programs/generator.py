"""Makes a C program from a seed. The program compiles and links, and is never run.

A program has a few element types, a global array of each, helpers and kernels. Statements and
expressions are drawn top down from weighted lists of forms. A scope says what they may name, and
whether they may jump. Compilers vectorize only plain loops, so half of the kernels keep to one
type and to the plain forms.
"""

import random
from collections.abc import Callable
from dataclasses import dataclass, replace
from enum import Enum, auto
from itertools import count
from typing import TypeVar

# `explain` ignores what follows a dot in a symbol, so this name selects most kernels at once.
KERNELS = "kernel"

T = TypeVar("T")
Lines = list[str]


class Kind(Enum):
    INTEGER = auto()
    REAL = auto()
    COMPLEX = auto()
    VECTOR = auto()
    STRUCT = auto()


@dataclass(frozen=True)
class Type:
    name: str
    kind: Kind
    definition: str = ""
    parts: tuple[str, ...] = ()  # what to append to a value to get one of its scalars


@dataclass(frozen=True)
class Variable:
    name: str
    type: Type


@dataclass(frozen=True)
class Helper:
    name: str
    type: Type  # it takes a pointer to one and a value of one, and returns one


@dataclass(frozen=True)
class Scope:
    type: Type  # of the function's result
    is_plain: bool
    arrays: tuple[Variable, ...]
    scalars: tuple[Variable, ...]
    counters: tuple[str, ...] = ()
    jumps: tuple[str, ...] = ("goto done;", "return sum;")
    depth: int = 0  # of statements


Statements = dict[Callable[[Scope], Lines], int]  # with the weight of each


def vector(name: str, element: str, size: int) -> Type:
    definition = f"typedef {element} {name} __attribute__((vector_size({size})));"
    return Type(name, Kind.VECTOR, definition, ("[0]", "[1]"))


INTEGERS = [Type(f"{sign}int{bits}_t", Kind.INTEGER)
            for sign in ("", "u") for bits in (8, 16, 32, 64)]
REALS = [Type("float", Kind.REAL), Type("double", Kind.REAL)]
VECTORS = [vector("float4", "float", 16), vector("float8", "float", 32),
           vector("double2", "double", 16), vector("double8", "double", 64),
           vector("int2", "int", 8), vector("int4", "int", 16), vector("char16", "char", 16)]
RARE = [Type("float _Complex", Kind.COMPLEX), Type("double _Complex", Kind.COMPLEX),
        Type("long double", Kind.REAL), Type("__int128", Kind.INTEGER)]

PRAGMAS = ["clang loop vectorize(enable)", "clang loop vectorize(disable)",
           "clang loop vectorize_width(4) interleave_count(3)", "clang loop distribute(enable)",
           "clang loop vectorize(enable) vectorize_predicate(enable)", "unroll 3", "nounroll",
           "unroll_and_jam(2)", "GCC unroll 4", "GCC ivdep", "omp simd"]

PRELUDE = """\
#include <math.h>
#include <stdint.h>
#include <string.h>

struct node { struct node *next; long key; } *head;
int order[4096];
"""


def block(opening: str, body: Lines, closing: str = "}") -> Lines:
    return [f"{opening} {{", *(f"  {line}" for line in body), closing]


def global_array(type: Type) -> Variable:
    return Variable("all_" + type.name.replace(" ", "_"), type)


class Generator:
    def __init__(self, seed: int):
        self.random = random.Random(seed)
        self.numbers = count()
        self.helpers: list[Helper] = []
        self.types = [*REALS, *self.random.sample(INTEGERS, 2), self.random.choice(VECTORS),
                      self.random.choice(RARE), self.struct(), self.struct()]

    def one_of(self, *choices: T) -> T:
        return self.random.choice(choices)

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def weighted(self, weights: dict[T, int]) -> T:
        return self.random.choices(list(weights), list(weights.values()))[0]

    def draw(self, scope: Scope, plain: dict[T, int], others: dict[T, int]) -> T:
        return self.weighted(plain if scope.is_plain else plain | others)

    def name(self, stem: str) -> str:
        return f"{stem}{next(self.numbers)}"

    def struct(self) -> Type:
        name, common = self.name("record"), self.one_of(*REALS, *INTEGERS)
        members = [common if self.chance(0.7) else self.one_of(*REALS, *INTEGERS)
                   for _ in range(self.one_of(2, 2, 3, 4, 9))]
        fields = " ".join(f"{type.name} f{at};" for at, type in enumerate(members))
        packing = "__attribute__((packed)) " if self.chance(0.1) else ""
        return Type(name, Kind.STRUCT, f"typedef struct {packing}{{ {fields} }} {name};",
                    tuple(f".f{at}" for at in range(len(members))))

    # Expressions

    def subscript(self, scope: Scope) -> str:
        if not scope.counters:
            return self.one_of("0", "0", "1")
        i, j = scope.counters[-1], self.random.choice(scope.counters)
        return self.draw(
            scope,
            {i: 20, f"{i} + 1": 3, f"{j} * m + {i}": 4, f"{i} * 64 + {j}": 2, f"2 * {i}": 1,
             f"order[{i}]": 1},
            {f"{i} * m": 1, f"n - {i}": 1, f"{i} / 2": 1, f"{i} & 15": 1, f"{i} * 1024": 1,
             f"order[order[{j}]]": 1, "m": 1})

    def element(self, scope: Scope, type: Type) -> str:
        arrays = [array for array in scope.arrays if array.type == type] or [global_array(type)]
        return f"{self.random.choice(arrays).name}[{self.subscript(scope)}]"

    def some_type(self, scope: Scope) -> Type:
        return self.random.choice(scope.arrays).type

    def scalar_part(self, value: str, type: Type) -> str:
        return value + self.random.choice(type.parts) if type.parts else value

    def any_scalar(self, scope: Scope) -> str:
        type = self.some_type(scope)
        return "(double)" * (type.kind == Kind.COMPLEX) + self.scalar_part(
            self.element(scope, type), type)

    def call(self, scope: Scope, helper: Helper) -> str:
        return (f"{helper.name}(&{self.element(scope, helper.type)}, "
                f"{self.leaf(scope, helper.type)}, {self.one_of('n', 'm', '4')}, m)")

    def leaf(self, scope: Scope, type: Type) -> str:
        variables = [scalar.name for scalar in scope.scalars if scalar.type == type]
        if variables and self.chance(0.15):
            return self.random.choice(variables)
        if type.kind not in (Kind.INTEGER, Kind.REAL) or self.chance(0.7):
            return self.element(scope, type)
        return f"({type.name})" + self.one_of(self.any_scalar(scope), "3", *scope.counters[-1:])

    def condition(self, scope: Scope) -> str:
        test = f"{self.any_scalar(scope)} {self.one_of('<', '>', '==', '!=')} {self.one_of(0, 7)}"
        counter = self.one_of("m", *scope.counters)
        return self.draw(scope, {test: 8, "m > 2": 1},
                         {f"{counter} % 3": 1, f"__builtin_expect({test}, 0)": 1,
                          f"{test} && {counter} > 5": 1})

    def expression(self, scope: Scope, type: Type, depth: int = 2) -> str:
        helpers = [helper for helper in self.helpers if helper.type == type]
        if helpers and not scope.is_plain and self.chance(0.15):
            return self.call(scope, self.random.choice(helpers))
        if not depth or type.kind == Kind.STRUCT or self.chance(0.25):
            return self.leaf(scope, type)
        a, b = (self.expression(scope, type, depth - 1) for _ in range(2))
        plain = {f"({a} + {b})": 8, f"({a} * {b})": 8, f"({a} - {b})": 2}
        others = {f"({a} / {b})": 2, f"({self.condition(scope)} ? {a} : {b})": 2}
        if type.kind == Kind.INTEGER:
            plain |= {f"({a} ^ {b})": 2, f"({a} >> 3)": 2, f"({a} < {b} ? {a} : {b})": 1}
            others |= {f"({a} % 7)": 1, f"({a} << ({b} & 7))": 1, f"__builtin_popcount({a})": 1}
        if type.kind == Kind.REAL:
            suffix = "f" if type.name == "float" else ""
            plain |= {f"{self.one_of('sqrt', 'fabs', 'exp')}{suffix}({a})": 2, f"({a} / {b})": 1}
            others |= {f"{self.one_of('sin', 'log', 'floor')}{suffix}({a})": 2,
                       f"{self.one_of('pow', 'fmax', 'fmod')}{suffix}({a}, {b})": 2}
        return self.draw(scope, plain, others)

    # Statements

    def update(self, scope: Scope, target: str, type: Type, operators: list[str]) -> Lines:
        operator = self.random.choice(operators)
        if type.kind != Kind.STRUCT:
            return [f"{target} {operator} {self.expression(scope, type)};"]
        if self.chance(0.4):
            return [f"{target} = {self.expression(scope, type)};"]
        source = self.leaf(scope, type)
        return [f"{target}{part} {operator} {source}{part} * 3;"
                for part in type.parts[:self.one_of(1, 2, 9)]]

    def store(self, scope: Scope) -> Lines:
        type = self.some_type(scope)
        return self.update(scope, self.element(scope, type), type, ["=", "=", "+="])

    def reduction(self, scope: Scope) -> Lines:
        scalar = self.random.choice(scope.scalars)
        return self.update(scope, scalar.name, scalar.type, ["+=", "+=", "*=", "="])

    def fill_or_copy(self, scope: Scope) -> Lines:
        type = self.some_type(scope)
        value = self.one_of(f"({type.name}){{0}}", self.element(scope, type))
        return [f"{self.element(scope, type)} = {value};"]

    def branch(self, scope: Scope) -> Lines:
        lines = block(f"if ({self.condition(scope)})", self.statements(scope))
        if self.chance(0.4):
            lines[-1:] = block("} else", self.statements(scope))
        return lines

    def early_exit(self, scope: Scope) -> Lines:
        return [f"if ({self.condition(scope)})", f"  {self.random.choice(scope.jumps)}"]

    def switch(self, scope: Scope) -> Lines:
        cases: Lines = []
        for value in range(self.one_of(2, 5, 7)):
            cases += [f"case {value}:", *self.store(scope), *["break;"] * self.chance(0.8)]
        return block(f"switch ((int){self.any_scalar(scope)})", cases)

    def helper_call(self, scope: Scope) -> Lines:
        types = [array.type for array in scope.arrays]
        fitting = [helper for helper in self.helpers if helper.type in types] or self.helpers
        return [f"{self.call(scope, self.random.choice(fitting))};"]

    def library_call(self, scope: Scope) -> Lines:
        a, b = (f"&{self.element(scope, self.some_type(scope))}" for _ in range(2))
        size = self.one_of("8", "16", "48", "m")
        return [self.one_of(f"memcpy({a}, {b}, {size});", f"memmove({a}, {b}, {size});",
                            f"memset({a}, 0, {size});", f"order[0] += memcmp({a}, {b}, {size});",
                            f"order[1] += strlen((char *){a});", f"__builtin_prefetch({a});",
                            "__atomic_fetch_add(order, 1, __ATOMIC_RELAXED);",
                            '__asm__ volatile("" ::: "memory");')]

    def statements(self, scope: Scope) -> Lines:
        plain: Statements = {self.store: 12, self.reduction: 6, self.fill_or_copy: 2}
        others: Statements = {self.helper_call: 6, self.library_call: 2, self.early_exit: 3}
        if scope.depth < 3:
            plain |= {self.loop: 5, self.branch: 1}
            others |= {self.branch: 4, self.switch: 1}
        inner = replace(scope, depth=scope.depth + 1)
        return [line for _ in range(self.one_of(1, 1, 1, 2, 2, 3))
                for line in self.draw(scope, plain, others)(inner)]

    # Loops

    def bound(self, scope: Scope) -> str:
        constant = str(self.one_of(1, 2, 3, 4, 8, 17, 32, 63, 1000))
        return self.one_of("n", "n", "m", constant, constant, *scope.counters[-1:])

    def counted_loop(self, scope: Scope, inner: Scope) -> Lines:
        i, bound = inner.counters[-1], self.bound(scope)
        type, outer = self.one_of("int", "long"), self.one_of("m", *scope.counters)
        header = self.weighted({
            f"{type} {i} = 0; {i} < {bound}; {i}++": 12,
            f"unsigned {i} = 1; {i} <= {bound}; {i}++": 1,
            f"{type} {i} = {bound}; {i} > 0; {i}--": 1,
            f"{type} {i} = 0; {i} < {bound}; {i} += {self.one_of(2, 3, 'm')}": 2,
            f"{type} {i} = order[{outer}]; {i} < order[{outer} + 1]; {i}++": 1})
        pragmas = [self.random.choice(PRAGMAS)] if self.chance(0.2) else []
        if "omp simd" in pragmas:
            inner = replace(inner, jumps=("continue;",))
        return [*(f"#pragma {pragma}" for pragma in pragmas),
                *block(f"for ({header})", self.statements(inner))]

    def other_loop(self, scope: Scope, inner: Scope) -> Lines:
        i, bound, body = inner.counters[-1], self.bound(scope), self.statements(inner)
        return self.one_of(
            [f"long {i} = {bound};", *block(f"while ({i}--)", body)],
            [f"long {i} = 0;", *block("do", body, f"}} while (++{i} < {bound});")],
            block(f"for (long {i} = 1; {i} < {bound}; {i} *= 2)", body),
            block(f"for (int {i} = 0; order[{i}]; {i} = order[{i}])", body),
            block(f"for (struct node *at_{i} = head; at_{i}; at_{i} = at_{i}->next)",
                  [f"long {i} = at_{i}->key;", *body]))

    def goto_loop(self, scope: Scope, inner: Scope) -> Lines:
        """It may have a second entry, which makes it irreducible."""
        i, inner = inner.counters[-1], replace(inner, jumps=scope.jumps)
        entry = [f"if (m & 1) goto middle_{i};"] * self.chance(0.5)
        return [f"long {i} = 0;", *entry, *block(f"top_{i}:", self.statements(inner)),
                *block(f"middle_{i}:", self.store(inner)),
                f"if (++{i} < {self.bound(scope)}) goto top_{i};"]

    def loop(self, scope: Scope) -> Lines:
        inner = replace(scope, counters=(*scope.counters, self.name("i")),
                        jumps=(*scope.jumps, "break;", "continue;"))
        if scope.is_plain or self.chance(0.7):
            lines = self.counted_loop(scope, inner)
        elif self.chance(0.8):
            lines = self.other_loop(scope, inner)
        else:
            lines = self.goto_loop(scope, inner)
        if self.chance(0.05) and not any("#" in line for line in lines):
            return [" ".join(line.strip() for line in lines)]
        return lines

    # Functions

    def function(self, signature: str, scope: Scope, body: Lines) -> Lines:
        return block(signature, [f"{scope.type.name} sum = x;", *body, "done:", "return sum;"])

    def helper(self, type: Type) -> Lines:
        name, t = self.name("helper"), type.name
        parameters = f"({t} *p, {t} x, long n, long m)"
        signature = f"{t} {name}{parameters}"
        scope = Scope(type, not self.helpers or self.chance(0.5), (Variable("p", type),),
                      (Variable("sum", type),))
        small = self.one_of(self.store(scope), self.reduction(scope),
                            [f"{global_array(type).name}[0] = *p;"])
        large = [line for _ in range(6) for line in self.statements(replace(scope, depth=2))]
        recursive = ["if (n <= 0) return *p;", f"p[0] = {name}(p + 1, x, n - 1, m);",
                     *self.one_of(small, self.loop(scope))]
        body = self.one_of(small, small, small, self.loop(scope), large, recursive)
        self.helpers.append(Helper(name, type))
        if self.chance(0.15):
            external, pointer = f"__attribute__((weak)) {signature};", f"{t} (*{name}){parameters};"
            return [self.one_of(external, pointer)]
        linkage = self.one_of("__attribute__((noinline)) ", "__attribute__((noinline)) static ",
                              "static inline ", "")
        return self.function(linkage + signature, scope, body)

    def kernel(self) -> Lines:
        number, is_plain = next(self.numbers), self.chance(0.5)
        type = self.one_of(*self.types, *REALS)
        types = [type if is_plain or self.chance(0.5) else self.random.choice(self.types)
                 for _ in range(self.one_of(1, 2, 3, 3, 6))]
        parameters = [Variable(f"a{at}", type) for at, type in enumerate(types)]
        arrays = self.one_of(parameters, parameters, [*parameters, global_array(type)],
                             [global_array(type) for type in types])
        scope = Scope(type, is_plain, tuple(arrays), (Variable("sum", type),))
        pointer = self.one_of("*", "*restrict ")
        declared = "".join(f"{array.type.name} {pointer}{array.name}, " for array in parameters)
        signature = f"{type.name} kernel{number}({declared}{type.name} x, long n, long m)"
        label = [f'{signature} __asm__("{KERNELS}.{number}");'] * (is_plain or self.chance(0.8))
        body = [line for _ in range(self.one_of(1, 1, 2)) for line in self.loop(scope)]
        return label + self.function(signature, scope, body)


def generate(seed: int, kernels: int) -> str:
    generator = Generator(seed)
    types = generator.types
    sections = [[type.definition for type in types if type.definition],
                [f"{type.name} {global_array(type).name}[8192];" for type in types],
                *(generator.helper(type) for type in types),
                *(generator.kernel() for _ in range(kernels)),
                ["int main(void) { return 0; }"]]
    return PRELUDE + "".join("\n" + "\n".join(section) + "\n" for section in sections)
