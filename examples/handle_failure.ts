/** Falls back to a simpler shader where a device lacks a capability. usage: deno run examples/handle_failure.ts */
import { Effect } from "../lib/deps/effect.ts";
import { assemble, compile, describeFailure } from "../mod.ts";
import { EXAMPLE_SHADERS } from "./shaders/mod.ts";

const compileForDevice = (name: string) => compile(assemble(EXAMPLE_SHADERS[name]!), { capabilities: ["Shader"] });

const program = compileForDevice("blur.frag").pipe(
  Effect.catchTag("VtnFail", (failure) => {
    console.log(describeFailure(failure, "blur.frag"));
    console.log(`${failure.opcode} at word ${failure.word} is refused, so julia.frag stands in`);
    return compileForDevice("julia.frag");
  }),
);

console.log(`${(await Effect.runPromise(program)).length} bytes`);
