"""Parses the statements and declarations of GLSL 3.30."""

from ferment.models.cellwise.language.expressions import QUALIFIERS, ExpressionParser
from ferment.models.cellwise.language.syntax import (
    BlockStatement,
    Branches,
    Declaration,
    Expression,
    Function,
    Jump,
    LoopStatement,
    Specifier,
    Statement,
    Variable,
)
from ferment.models.cellwise.language.tokens import CodeError, Token


def parse(tokens: list[Token]) -> list[Declaration | Function]:
    parser = Parser(tokens)
    parts = []
    while parser.peek().kind != "end":
        if not parser.accept(";"):
            parts.append(parser.declaration(is_global=True))
    return parts


class Parser(ExpressionParser):
    # Declarations

    def declaration(self, *, is_global: bool = False) -> Declaration | Function:
        specifier = self._specifier()
        if self.peek(1).text == "(" and self.is_name():
            return self._function(specifier, is_global)
        if "uniform" in specifier.qualifiers and self.peek().text == "{":
            raise unset_uniform(self.tokens[specifier.at].line)
        return self._variables(specifier)

    def _variables(self, specifier: Specifier) -> Declaration:
        variables = [] if self.peek().text == ";" else [self._variable()]
        while self.accept(","):
            variables.append(self._variable())
        self.expect(";")
        return Declaration(specifier, variables)

    def _variable(self) -> Variable:
        at = self.expect_name()
        brackets = self.brackets()
        initialiser = self.assignment() if self.accept("=") else None
        return Variable(self.tokens[at].text, at, brackets, initialiser, self.position - 1)

    def _specifier(self) -> Specifier:
        qualifiers = set()
        while self.peek().text in QUALIFIERS:
            qualifiers.add(qualifier := self.tokens[self.take()].text)
            if qualifier == "layout":
                self.expect("(")
                self.expression()
                self.expect(")")
        if self.peek().text != "struct":
            at = self.expect_name("a type")
            return Specifier(qualifiers, self.tokens[at].text, at, None, self.brackets())
        at = self.take()
        name = ""
        if self.is_name():
            at = self.take()
            name = self.tokens[at].text
        self.expect("{")
        members = []
        with self.nested():
            while not self.accept("}"):
                members.append(self._variables(self._specifier()))
        return Specifier(qualifiers, name, at, members, self.brackets())

    def _function(self, result: Specifier, is_global: bool) -> Function:
        at = self.take()
        self.expect("(")
        arguments = []
        if self.peek().text != ")" and not self.accept("void"):
            arguments.append(self._argument())
            while self.accept(","):
                arguments.append(self._argument())
        self.expect(")")
        body = self._block() if is_global and self.peek().text == "{" else None
        if not body:
            self.expect(";")
        return Function(result, self.tokens[at].text, at, arguments, body)

    def _argument(self) -> Declaration:
        specifier = self._specifier()
        nameless = Variable("", specifier.at, None, None, self.position - 1)
        return Declaration(specifier, [self._variable() if self.is_name() else nameless])

    def _declaration_is_next(self) -> bool:
        if self.peek().text in QUALIFIERS or self.peek().text == "struct":
            return True
        return self.is_name() and self.is_name(self.past_brackets(1))

    # Statements

    def _block(self) -> BlockStatement:
        first = self.expect("{")
        statements = []
        with self.nested():
            while self.peek().text != "}" and self.peek().kind != "end":
                statements.append(self._statement())
        return BlockStatement(statements, first, self.expect("}"))

    def _body(self) -> Statement:
        """Parse the body of a loop or a branch. With or without braces, it is one level of nesting."""
        if self.peek().text == "{":
            return self._block()
        with self.nested():
            return self._statement()

    def _statement(self) -> Statement:
        match self.peek().text:
            case "{":
                return self._block()
            case "if":
                return self._if()
            case "switch":
                self.take()
                return Branches([self._in_parentheses()], [self._block()], is_switch=True, last=self.position - 1)
            case "case" | "default":
                return self._label()
            case "for":
                return self._for()
            case "while":
                return self._while()
            case "do":
                return self._do()
            case "return" | "break" | "continue" | "discard":
                return self._jump()
        return self._simple_statement()

    def _simple_statement(self) -> Statement:
        if self._declaration_is_next():
            return self.declaration()
        statement = self._empty() if self.peek().text == ";" else self.expression()
        self.expect(";")
        return statement

    def _empty(self) -> BlockStatement:
        return BlockStatement([], self.position, self.position)

    def _in_parentheses(self) -> Expression:
        self.expect("(")
        expression = self.expression()
        self.expect(")")
        return expression

    def _if(self) -> Branches:
        branches = Branches([], [])
        while self.accept("if"):
            branches.conditions.append(self._in_parentheses())
            branches.bodies.append(self._body())
            if not self.accept("else"):
                break
        else:
            branches.last_else = self.position - 1
            branches.bodies.append(self._body())
        branches.last = self.position - 1
        return branches

    def _label(self) -> Statement:
        is_default = self.tokens[self.take()].text == "default"
        label = self._empty() if is_default else self.expression()
        self.expect(":")
        return label

    def _jump(self) -> Jump:
        at = self.take()
        keyword = self.tokens[at].text
        result = self.expression() if keyword == "return" and self.peek().text != ";" else None
        self.expect(";")
        return Jump(keyword, at, result)

    def _for(self) -> LoopStatement:
        at = self.take()
        self.expect("(")
        start = self._simple_statement()
        condition = None if self.peek().text == ";" else self._condition()
        after_condition = self.expect(";")
        step = None if self.peek().text == ")" else self.expression()
        self.expect(")")
        return LoopStatement(at, at, start, condition, after_condition, step, self._body(), self.position - 1)

    def _while(self) -> LoopStatement:
        at = self.take()
        self.expect("(")
        return LoopStatement(at, at, None, self._condition(), self.expect(")"), None, self._body(), self.position - 1)

    def _do(self) -> LoopStatement:
        first = self.take()
        body = self._body()
        at = self.expect("while")
        condition = self._in_parentheses()
        last = self.expect(";")
        return LoopStatement(first, at, None, condition, last - 1, None, body, last)

    def _condition(self) -> Expression | Declaration:
        if not self._declaration_is_next():
            return self.expression()
        declaration = Declaration(self._specifier(), [self._variable()])
        if not declaration.variables[0].initialiser:
            raise self.unexpected('"="')
        return declaration


def unset_uniform(line: int) -> CodeError:
    return CodeError(line, 'nothing sets this uniform. Declare it under "parameters:" instead.')
