// Replies to the lines on standard input with the module in a folder, for same_replies.py.
import { readFileSync } from "node:fs";

const folder = process.argv[2];
const loader = readFileSync(`${folder}/rtsai.js`, "base64"); // Node 20 would take a .js for CommonJS.
const { openBridge } = await import(`data:text/javascript;base64,${loader}`);

const lines = readFileSync(0, "utf8").trimEnd().split("\n").reverse();
const replies = [];
const exchange = (reply) => (replies.push(reply), lines.pop());
const tell = await openBridge(await WebAssembly.compile(readFileSync(`${folder}/rtsai.wasm`)), exchange);
for (let line = lines.pop(); line; ) line = exchange(tell(line));
console.log(replies.join("\n"));
