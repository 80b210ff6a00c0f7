/**
 * Dummy keys and a loopback endpoint that nothing listens on, whatever the process was started with: the simulation
 * must never reach a real account. The SDK reads some of these as it loads, so this module is imported first.
 */
import { devNull } from "node:os";

for (const name of Object.keys(process.env)) if (name.startsWith("AWS_")) delete process.env[name];

Object.assign(process.env, {
  AWS_ACCESS_KEY_ID: "simulated",
  AWS_SECRET_ACCESS_KEY: "simulated",
  AWS_REGION: "us-east-1",
  AWS_ENDPOINT_URL: "http://127.0.0.1:9",
  AWS_EC2_METADATA_DISABLED: "true",
  AWS_CONFIG_FILE: devNull,
  AWS_SHARED_CREDENTIALS_FILE: devNull,
  AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED: "true",
});
