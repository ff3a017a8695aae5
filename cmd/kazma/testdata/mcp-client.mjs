// Drives `kazma mcp` with the official SDK, and decides its cards from the command line.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { mock } from "node:test";

const [kazma, peers] = process.argv.slice(2);
const require = createRequire(peers + "/");
const { Client } = require("@modelcontextprotocol/sdk/client/index.js");
const { StdioClientTransport } = require("@modelcontextprotocol/sdk/client/stdio.js");
const { ErrorCode } = require("@modelcontextprotocol/sdk/types.js");

const run = (...args) => JSON.parse(execFileSync(kazma, ["--json", ...args]));
const statuses = () => run("cards", "--all").map((card) => card.status).join(" ");
const until = async (want) => {
  const end = Date.now() + 60000;
  while (statuses() !== want) {
    assert.ok(Date.now() < end, `the cards are "${statuses()}", want "${want}"`);
    await new Promise((resolve) => setTimeout(resolve, 20));
  }
};

const client = new Client({ name: "typescript", version: "1" });
await client.connect(new StdioClientTransport({ command: kazma, args: ["mcp"], env: process.env }));
const call = (name, args, options) => client.callTool({ name, arguments: args }, undefined, options);

const hints = Object.fromEntries((await client.listTools()).tools.map((tool) => [tool.name, tool.annotations]));
assert.ok(hints.file_read.readOnlyHint && hints.file_write.destructiveHint);
const poem = readFileSync("poem.txt", "utf8");
assert.equal((await call("file_read", { path: "poem.txt" })).content[0].text, poem);

// The SDK's own timeout cancels the request. Its repeat waits for the same card.
const edit = { path: "poem.txt", content: poem.replace("one", "ONE").replace("ten", "TEN") };
mock.timers.enable({ apis: ["setTimeout"] });
let first;
await new Promise((onprogress) => {
  first = call("file_write", edit, { onprogress, timeout: 1500 });
});
mock.timers.tick(1500);
mock.timers.reset();
await assert.rejects(first, { code: ErrorCode.RequestTimeout });
await until("pending");
let repeated;
await new Promise((onprogress) => {
  repeated = call("file_write", edit, { onprogress });
});
assert.equal(statuses(), "pending");
run("cards", "accept", run("cards")[0].id, "--hunks", "1");
assert.match((await repeated).content[0].text, /Applied 1 of 2 hunks[^]*dropped hunk 2/);
assert.equal(readFileSync("poem.txt", "utf8"), poem.replace("one", "ONE"));

const refused = call("file_delete", { path: "poem.txt" });
await until("applied pending");
run("cards", "reject", run("cards")[0].id, "--reason", "I like it");
assert.ok((await refused).isError);
assert.match((await refused).content[0].text, /I like it/);

const stop = new AbortController();
const cancelled = assert.rejects(call("file_write", { path: "never.txt", content: "x" }, { signal: stop.signal }));
await until("applied rejected pending");
stop.abort("the user pressed Escape");
await cancelled;
await until("applied rejected withdrawn");

await client.close();
console.log("all held");
