import { Environment } from "minijinja-js";
import { expect, test } from "vitest";
import { readRecipe } from "@/lib/recipes/read";
import { renderTexts } from "@/lib/recipes/templates";
import { parameter, yamlOf } from "./support";

const jinja = new Environment();
const SIZE = "{% if n > 10 %}large{% else %}small{% endif %}";

test.each([
  [SIZE, "2.50", "small"],
  [SIZE, "007", "small"],
  [SIZE, "1e2", "large"],
  ["{% if n %}some{% else %}none{% endif %}", "0.0", "none"],
  ["{{ n + 1 }} {{ 2 * n ~ 'x' }}", "007", "8 14x"],
  ["{{ n }} {{- n -}} {{ 'v' ~ n }} {{ n|string }}", "2.50", "2.502.50v2.50 2.50"],
  ["{{ n }}", "12345678901234567891", "12345678901234567891"],
  ['{{ n == "007" }} {{ n == 7 }} {{ "n ~ n" }}', "007", "true true n ~ n"],
  ['{{ n == "3" }} {{ "3" == n }}', "3", "true true"],
  ["{% for n in [1, 2] %}{{ n }}{% endfor %}", "007", "12"],
])("%s with the number %s gives %s", (prompt, n, expected) => {
  const recipe = readRecipe(yamlOf({ prompt, parameters: [parameter("n", "number")] }), jinja);
  expect(renderTexts(recipe, { n }, jinja).prompt.toLowerCase()).toBe(expected);
});
