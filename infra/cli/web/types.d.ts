// The tools' replies, as far as the demo reads them.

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
