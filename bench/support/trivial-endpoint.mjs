// Answers every chat request at once, and prints its base URL.
import { createServer } from "node:http";

const content = JSON.stringify({ explanation: "Every access is within its bounds.", verdict: "benign" });
const answer = JSON.stringify({
  choices: [{ index: 0, finish_reason: "stop", message: { role: "assistant", content } }],
  usage: { prompt_tokens: 1000, completion_tokens: 20, total_tokens: 1020 },
});

const server = createServer((request, response) => {
  request.resume().on("end", () => {
    const status = request.method === "POST" ? 200 : 404;
    response.writeHead(status, { "content-type": "application/json" }).end(status === 200 ? answer : "{}");
  });
});
server.listen(0, "127.0.0.1", () => console.log(`http://127.0.0.1:${server.address().port}/v1`));
