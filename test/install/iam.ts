/** As much of IAM's evaluation as template.yaml uses. It shares no matching code with the product. */

interface Call {
  action: string;
  resource?: string;
  keys?: string[];
}

const listOf = (value) => [value].flat();

function like(patterns: string | string[], text: string) {
  return listOf(patterns).some((pattern) => {
    const source = pattern.replace(/[^\w]/g, (char) => ({ "*": ".*", "?": "." })[char] ?? `\\${char}`);
    return new RegExp(`^${source}$`, "s").test(text);
  });
}

const operators = {
  "ForAllValues:StringLike": (patterns, keys) => keys.every((key) => like(patterns, key)),
  "ForAnyValue:StringNotLike": (patterns, keys) => keys.some((key) => !like(patterns, key)),
  Null: (expected, keys) => String(keys.length === 0) === expected,
};

export function allows(statements, { action, resource = "arn:aws:service:::thing", keys = [] }: Call) {
  const effects = statements
    .filter(({ Action, Resource }) => like(Action, action) && like(Resource, resource))
    .filter(({ Condition = {} }) =>
      Object.entries(Condition).every(([operator, values]) => operators[operator](values["aws:TagKeys"], keys)),
    )
    .map(({ Effect }) => Effect);
  return effects.includes("Allow") && !effects.includes("Deny");
}

export function grantedBy(statements): string[] {
  const actions = statements.filter(({ Effect }) => Effect === "Allow").flatMap(({ Action }) => Action);
  return [...new Set<string>(actions)].sort();
}
