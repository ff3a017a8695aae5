// Written by `kazma connect opencode`. It makes each edit a card while Kazma is open.
import { spawn } from "node:child_process";
import { existsSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";

// How long an edit waits for your decision. `kazma connect` keeps this number, and replaces the rest.
const timeoutSeconds = $TIMEOUT;

const program = $PROGRAM;
const data = $DATA;
const screens = $SCREENS;
const mcpArguments = $MCP_ARGUMENTS;
const failure = $FAILURE;

const editTools = ["edit", "write", "apply_patch"];
const watchedTools = [...editTools, "bash"];

export const Kazma = async ({ client, directory }) => {
  const parents = new Map(); // the session that started each subagent's
  const said = new Map(); // the latest text of each session's model
  const announced = new Set(); // the open calls of which an event has told
  const calls = new Map(); // the calls that have begun and not ended
  const lastEdits = new Map(); // for each file, a promise of the end of its latest edit

  const rootOf = (session) => (parents.has(session) ? rootOf(parents.get(session)) : session);

  // Runs the hook, and returns its answer. It throws if the hook fails.
  function hook(name, session, fields, signal) {
    if (!existsSync(screens)) return {};
    const root = rootOf(session);
    const input = { hook_event_name: name, cwd: directory, session_id: root, agent_id: session === root ? "" : session, ...fields };
    return new Promise((resolve, reject) => {
      const child = spawn(program, ["hook", "opencode", "--data", data], { stdio: ["pipe", "pipe", "ignore"], signal });
      let output = "";
      child.stdout.setEncoding("utf8").on("data", (text) => (output += text));
      child.on("error", () => reject(new Error(failure)));
      child.on("close", (status) => (status === 0 ? resolve(output) : reject(new Error(failure))));
      child.stdin.on("error", () => {}).end(JSON.stringify(input));
    }).then((output) => (output ? JSON.parse(output) : {}));
  }

  // Runs a hook whose failure must not stop the agent.
  async function report(name, session, fields) {
    try {
      const answer = await hook(name, session, fields);
      if (answer.systemMessage) client.tui.showToast({ body: { message: answer.systemMessage, variant: "info" } }).catch(() => {});
      return answer.hookSpecificOutput ?? {};
    } catch {
      return {};
    }
  }

  async function endCall(id, name) {
    const call = calls.get(id);
    if (!call) return {};
    calls.delete(id);
    call.abort.abort();
    const answer = await report(name, call.session, call.fields);
    call.release?.();
    return answer;
  }

  // opencode runs the calls of one reply at once, but an edit must be planned on the result of the one before.
  async function awaitEarlierEdits(call, file) {
    const earlier = lastEdits.get(file);
    const ended = new Promise((resolve) => (call.release = resolve));
    lastEdits.set(file, Promise.all([earlier, ended]));
    await earlier;
  }

  // Events lag behind the calls. Once that of a call has come, so has the text before it.
  async function awaitAnnouncement(id) {
    for (let tries = 0; tries < 200 && !announced.has(id); tries++) await sleep(10);
  }

  async function beginEdit(call, args) {
    if (!existsSync(screens)) return;
    await awaitEarlierEdits(call, args.filePath);
    await awaitAnnouncement(call.fields.tool_use_id);
    const fields = { ...call.fields, intent: said.get(call.session)?.text };
    const answer = (await hook("PreToolUse", call.session, fields, call.abort.signal)).hookSpecificOutput ?? {};
    if (answer.permissionDecision === "deny") throw new Error(answer.permissionDecisionReason);
    call.allowed = answer.permissionDecision === "allow";
    Object.assign(args, answer.updatedInput);
  }

  async function endTurn(session) {
    for (const [id, call] of calls) {
      if (call.session === session) await endCall(id, "PostToolUseFailure");
    }
    said.delete(session);
    if (!parents.has(session)) await report("Stop", session, {});
  }

  return {
    async config(config) {
      config.mcp ??= {};
      config.mcp.kazma ??= { type: "local", command: [program, ...mcpArguments], environment: { KAZMA_DATA_DIR: data } };
    },

    async "chat.message"({ sessionID }, { message, parts }) {
      said.delete(sessionID);
      if (parents.has(sessionID)) return;
      const prompt = parts.filter((part) => part.type === "text" && !part.synthetic).map((part) => part.text).join("\n");
      const { additionalContext } = await report("UserPromptSubmit", sessionID, { prompt });
      if (additionalContext && parts.length > 0) {
        parts.push({ id: parts.at(-1).id + "k", sessionID, messageID: message.id, type: "text", synthetic: true, text: additionalContext });
      }
    },

    async "tool.execute.before"({ tool, sessionID, callID }, { args }) {
      if (!watchedTools.includes(tool)) return;
      const call = { session: sessionID, abort: new AbortController(), fields: { tool_name: tool, tool_use_id: callID, tool_input: args } };
      calls.set(callID, call);
      if (editTools.includes(tool)) await beginEdit(call, args);
      else await report("PreToolUse", sessionID, call.fields);
    },

    async "tool.execute.after"({ callID }, result) {
      const { additionalContext } = await endCall(callID, "PostToolUse");
      if (additionalContext) result.output += "\n\n" + additionalContext;
    },

    async event({ event: { type, properties } }) {
      const part = properties?.part;
      if (type === "session.created" || type === "session.updated") {
        if (properties.info.parentID) parents.set(properties.info.id, properties.info.parentID);
      } else if (type === "message.part.updated" && part.type === "text" && part.time) {
        if (said.get(part.sessionID)?.id !== part.id || part.text) said.set(part.sessionID, { id: part.id, text: part.text });
      } else if (type === "message.part.delta") {
        const latest = said.get(properties.sessionID);
        if (latest?.id === properties.partID) latest.text += properties.delta;
      } else if (type === "message.part.updated" && part.type === "tool") {
        if (part.state.status === "pending" || part.state.status === "running") announced.add(part.callID);
        else announced.delete(part.callID);
        if (part.state.status === "error") await endCall(part.callID, "PostToolUseFailure");
      } else if (type === "permission.asked" && properties.permission === "edit" && calls.get(properties.tool?.callID)?.allowed) {
        // The user has accepted this very edit in Kazma.
        await client.postSessionIdPermissionsPermissionId({ path: { id: properties.sessionID, permissionID: properties.id }, body: { response: "once" } });
      } else if (type === "session.idle") {
        await endTurn(properties.sessionID);
      }
    },
  };
};
