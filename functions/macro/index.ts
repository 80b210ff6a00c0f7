import { answerMacro, type MacroAnswer, type MacroEvent } from "../../src/app/answer-macro.ts";

export async function handler(event: MacroEvent): Promise<MacroAnswer> {
  return answerMacro(event, process.env);
}
