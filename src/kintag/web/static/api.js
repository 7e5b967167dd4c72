// Talking to the server. A failure throws an Error with the server's message and `status`.

/** A URL with a query. An array repeats its key; null and undefined are left out. */
export function url(path, query = {}) {
  const pairs = Object.entries(query).flatMap(([key, value]) =>
    [value ?? []].flat().map((each) => [key, each]),
  );
  return pairs.length ? `${path}?${new URLSearchParams(pairs)}` : path;
}

export async function get(path, query) {
  return (await request(url(path, query))).json();
}

export async function post(path, body = {}) {
  const headers = { "Content-Type": "application/json" };
  return (await request(path, { method: "POST", headers, body: JSON.stringify(body) })).json();
}

/** `fetch`, for answers that are not JSON. */
export async function request(address, options) {
  const response = await fetch(address, options).catch(() => {
    throw new Error("Kintag does not answer. Is it still running?");
  });
  if (response.ok) return response;
  const { message = response.statusText } = await response.json().catch(() => ({}));
  throw Object.assign(new Error(message), { status: response.status });
}
