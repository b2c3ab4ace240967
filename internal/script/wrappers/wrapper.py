import json
import os
import sys
import traceback
import types

code_file, outcome_file, name = sys.argv[1:]
script = types.ModuleType("__main__")
script.__file__ = name
script.vars = dict(
    [bytes.fromhex(part).decode() for part in line.strip().split(":")] for line in sys.stdin
)
sys.argv, sys.path[0] = [name], os.path.dirname(name)
try:
    with open(code_file, "rb") as source:
        code = compile(source.read(), name, "exec")
except SyntaxError as error:
    sys.exit(f"line {error.lineno}: {error.msg}")

with open(outcome_file, "w") as outcome:
    # unittest and pickle look for the script's classes there.
    wrapper, sys.modules["__main__"] = sys.modules["__main__"], script
    try:
        try:
            exec(code, script.__dict__)
        except SystemExit as leaving:
            if leaving.code:
                raise
        ending = json.dumps({"result": getattr(script, "result", None)}, default=str, allow_nan=False)
    except BaseException as error:
        traceback.print_exception(type(error), error, error.__traceback__.tb_next)
        lines = [frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == name]
        message = traceback.format_exception_only(type(error), error)[-1].strip()
        ending = json.dumps({"thrown": f"{message} (line {lines[-1]})" if lines else message})
    outcome.write(ending)
