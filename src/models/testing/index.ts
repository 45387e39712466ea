export { type Script, type ScriptedCall, ScriptedModel, type ScriptedReply } from "./scripted-model.js";
