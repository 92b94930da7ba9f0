import {
  createFormatter,
  createParser,
  createProgram,
  DEFAULT_CONFIG,
  SchemaGenerator,
  ts,
  type NodeParser,
} from "ts-json-schema-generator";
import { assert, required } from "@/lib/util/assert";
import { endpointOf, type FoundRoute } from "./routes";

const CONFIG = {
  ...DEFAULT_CONFIG,
  path: "app/api/**/route.ts",
  tsconfig: "scripts/openapi/tsconfig.json",
  topRef: false,
  skipTypeCheck: true,
};

interface AnswerSchemas {
  /** Of each endpoint's answer, or of its events. */
  answers: Record<string, unknown>;
  /** The named types that those refer to. */
  named: Record<string, unknown>;
}

/** JSON Schemas of the types that contracts name with `json<Type>()`. */
export function answerSchemas(routes: FoundRoute[]): AnswerSchemas {
  const program = createProgram(CONFIG);
  const generator = new SchemaGenerator(
    program,
    parserOf(program),
    createFormatter(CONFIG),
    CONFIG,
  );
  const members = routes.flatMap((found) => {
    const type = answerTypeOf(program, found);
    const name = ts.factory.createStringLiteral(endpointOf(found));
    return type ? ts.factory.createPropertySignature(undefined, name, undefined, type) : [];
  });
  const { properties = {}, definitions } = generator.createSchemaFromNodes([
    ts.factory.createTypeLiteralNode(members),
  ]);
  const {
    $schema: _,
    definitions: __,
    ...ProblemDocument
  } = generator.createSchema("ProblemDocument");
  // Spelt out, it refers to itself, and the types that openapi-typescript makes do not compile.
  const Json = { description: "Any JSON value." };
  const named = Object.entries({ ...definitions, ProblemDocument, Json });
  const schemas = JSON.stringify({
    answers: properties,
    named: Object.fromEntries(named.toSorted(([a], [b]) => (a < b ? -1 : 1))),
  });
  return JSON.parse(schemas.replaceAll("#/definitions/", "#/components/schemas/")) as AnswerSchemas;
}

/** The type argument of `json<Type>()`, wherever the route's contract is written. */
function answerTypeOf(program: ts.Program, found: FoundRoute): ts.TypeNode | undefined {
  const { answer, events } = found.route.contract;
  if (!answer && !events) return undefined;
  const checker = program.getTypeChecker();
  const source = required(program.getSourceFile(found.file), "The program holds every route.");
  const declaration = [found.method, "contract", answer ? "answer" : "events"].reduce(
    (symbol, name) => symbol && checker.getTypeOfSymbol(symbol).getProperty(name),
    checker.getSymbolAtLocation(source),
  )?.valueDeclaration;
  const rule = `${endpointOf(found)} must name its answer's type with json<Type>().`;
  assert(declaration && ts.isPropertyAssignment(declaration), rule);
  assert(ts.isCallExpression(declaration.initializer), rule);
  return required(declaration.initializer.typeArguments?.[0], rule);
}

function parserOf(program: ts.Program): NodeParser {
  const checker = program.getTypeChecker();
  const parser = createParser(program, CONFIG, (chain) =>
    // The generator cannot follow `z.infer`, so the compiler spells those types out for it.
    chain.addNodeParser({
      supportsNode: (node) => ts.isTypeReferenceNode(node) && isZodName(node.typeName),
      createType(node, context) {
        const flags = ts.NodeBuilderFlags.NoTruncation | ts.NodeBuilderFlags.InTypeAlias;
        const spelt = checker.typeToTypeNode(checker.getTypeAtLocation(node), undefined, flags);
        return parser.createType(required(spelt, "An inferred type can be written out."), context);
      },
    }),
  );
  return parser;
}

function isZodName(name: ts.EntityName): boolean {
  return ts.isQualifiedName(name) && name.left.getText() === "z";
}
