import assert from "node:assert/strict";
import { test } from "node:test";
import { csv } from "../src/csv.ts";

test("a formula stays text, and a negative number a number", () => {
  const cells = ["=1+1", " @x", "\u200b+1", "\tx", "-1-1", "-0.5", "-1e-7", 'a "b", c', "é"];
  const line = `'=1+1,' @x,'\u200b+1,'\tx,'-1-1,-0.5,-1e-7,"a ""b"", c",é`;
  assert.equal(csv([cells]), `\ufeff${line}\n`);
});
