"""Runs one of AWS's own template tools over a batch: the task as an argument, JSON in, JSON out."""

import json
import sys


def read(text):
    from cfnlint.decode.decode import decode_str

    template, errors = decode_str(text)
    if errors:
        raise ValueError(errors)
    return template


def lint(text):
    from cfnlint.api import lint

    return [
        {"rule": match.rule.id, "path": "/".join(map(str, getattr(match, "path", []))), "message": match.message}
        for match in lint(text)
    ]


def translate(template):
    from samtranslator.parser.parser import Parser
    from samtranslator.translator.translator import Translator

    return Translator({}, Parser()).translate(template, {})


def validate(job):
    from jsonschema import Draft7Validator

    Draft7Validator.check_schema(job["schema"])
    return Draft7Validator(job["schema"]).is_valid(job["document"])


task = {"read": read, "lint": lint, "translate": translate, "validate": validate}[sys.argv[1]]
# A date becomes its text, which is how CloudFormation reads it.
json.dump([task(item) for item in json.load(sys.stdin)], sys.stdout, default=str)
