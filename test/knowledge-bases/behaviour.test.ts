import fc from "fast-check";
import { expect, test } from "vitest";
import { behavioursOf, withoutComments } from "../../knowledge-bases/behaviour.js";

test.each([
  ["kfree(p);", { free: 1 }],
  ["p = g_malloc(n * m);", { allocate: 1, multiply: 1 }],
  ["DestroyImage(a); delete b;", { free: 2 }],
  ["spin_lock(l); next_block(b);", { lock: 1 }],
  ["x = a[i] / p->n;", { index: 1, divide: 1, dereference: 1 }],
  ["x = a / 2;", {}],
  ["x = (short) y << n;", { cast: 1, shift: 1 }],
  ["h = (struct head *) p;", { "cast-pointer": 1 }],
  ["char a[8]; char b[n];", { "local-array": 1, "variable-array": 1 }],
  ["struct node *p = q; Node *r = q;", {}],
  ["if (a = b) c = *p++;", { "assign-in-condition": 1, "step-pointer": 1 }],
  ['say("free(p) // a[i]"); /* free(p) */ // a[i]', {}],
  ["c = '\"'; free(p);", { free: 1 }],
  ["constructor(toString);", {}],
])("%s does %j", (code, expected) => {
  expect(Object.fromEntries(behavioursOf(code))).toEqual(expected);
});

test("comment marks in a literal are no comment", () => {
  expect(withoutComments('get("http://a"); // why\nx/* y */z /* open')).toBe('get("http://a");  \nx z  ');
});

test("comments between tokens change nothing", () => {
  const token = fc.constantFrom(..."free ( ) p * [ ] -> / = ; int if 1 \"s\" 'c'".split(" "));
  fc.assert(
    fc.property(fc.array(token), (tokens) => {
      expect(behavioursOf(tokens.join(" /* it's a[i] */ // \"free(p)\n"))).toEqual(behavioursOf(tokens.join(" ")));
    }),
    { seed: 5 },
  );
});

test.each(["/* ", '"\\', "'", "a", "("])("a long run of %s is read to its end", (piece) => {
  expect(behavioursOf(`${piece.repeat(200_000)}(*/\n\nfree(p);`).get("free")).toBe(1);
});
