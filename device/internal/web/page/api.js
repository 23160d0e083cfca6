// Requests to the daemon. The token goes in a header, never in a URL or a cookie.

export const session = new EventTarget();

export const hasToken = () => Boolean(localStorage.token);

export async function request(path, { method = "GET", body, signal } = {}) {
  const headers = hasToken() ? { Authorization: `Bearer ${localStorage.token}` } : {};
  let response;
  try {
    response = await fetch(`api/v1/${path}`, { method, headers, signal, body: body && JSON.stringify(body) });
  } catch {
    throw new Error("the device does not answer");
  }
  if (response.status === 401) session.dispatchEvent(new Event("refused"));
  if (!response.ok) throw new Error((await response.json().catch(() => ({}))).error ?? response.statusText);
  return response;
}

export const json = async (path, options) => (await request(path, options)).json();

export const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

// repeat runs a step every so often until the signal ends it, and more slowly while it fails.
export async function repeat(signal, ms, step, failed = () => {}) {
  while (!signal.aborted) {
    const pause = sleep(ms);
    try {
      await step();
    } catch (error) {
      if (!signal.aborted) failed(error);
      await sleep(1000);
    }
    await pause;
  }
}

// listen passes on each event of the stream until it ends. EventSource could not send the token.
export async function listen(signal, take) {
  const reader = (await request("events", { signal })).body.pipeThrough(new TextDecoderStream()).getReader();
  for (let rest = "", chunk; !(chunk = await reader.read()).done; ) {
    const lines = (rest + chunk.value).split("\n");
    rest = lines.pop();
    for (const line of lines) if (line.startsWith("data: ")) take(JSON.parse(line.slice(6)));
  }
}
