// The tools' replies, as far as the demo reads them.

/** A failure of the protocol has its JSON-RPC code as `error`, and no `reason`. */
type McpReply<T> = Reply<T> | { ok: false; error: string; message: string };

interface Tool {
  name: string;
  description: string;
  inputSchema: { properties: Record<string, { type: string }> };
}

interface ToolReply {
  ok: boolean;
  error?: string;
  message?: string;
  status?: string;
  request?: string;
  cursor?: string;
  booking?: Booking;
  preview?: Booking;
  bookings?: Booking[];
  slots?: { times: string[] }[];
  alternatives?: Api.Alternative[];
}
