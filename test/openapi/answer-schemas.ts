import {
  createFormatter,
  createParser,
  createProgram,
  DEFAULT_CONFIG,
  SchemaGenerator,
  ts,
} from "ts-json-schema-generator";

const CONFIG = {
  ...DEFAULT_CONFIG,
  path: "app/api/_http/response-bodies.ts",
  tsconfig: "test/openapi/tsconfig.json",
  topRef: false,
  skipTypeCheck: true,
};

/** JSON Schemas of the types in `ResponseBodies`: one for each entry, and the named ones that they use. */
export function answerSchemas() {
  const program = createProgram(CONFIG);
  const checker = program.getTypeChecker();
  const parser = createParser(program, CONFIG, (chain) =>
    // The generator cannot follow `z.infer`, so the compiler spells those types out for it.
    chain.addNodeParser({
      supportsNode: (node) => ts.isTypeReferenceNode(node) && isZodName(node.typeName),
      createType(node, context) {
        const flags = ts.NodeBuilderFlags.NoTruncation | ts.NodeBuilderFlags.InTypeAlias;
        const spelt = checker.typeToTypeNode(checker.getTypeAtLocation(node), undefined, flags);
        return parser.createType(spelt!, context);
      },
    }),
  );
  const generator = new SchemaGenerator(program, parser, createFormatter(CONFIG), CONFIG);
  const schema = JSON.stringify(generator.createSchema("ResponseBodies"));
  const { properties, definitions } = JSON.parse(
    schema.replaceAll("#/definitions/", "#/components/schemas/"),
  );
  // Spelt out, it refers to itself, and the types that openapi-typescript makes do not compile.
  const Json = { description: "Any JSON value." };
  return { answers: properties, named: { ...definitions, Json } };
}

function isZodName(name: ts.EntityName) {
  return ts.isQualifiedName(name) && name.left.getText() === "z";
}
