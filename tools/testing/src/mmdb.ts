type Value = number | string | { [name: string]: Value };

/** A map, short string or 16-bit number in the data encoding of the MaxMind DB format. */
function encode(value: Value): Buffer {
  if (typeof value === 'number') return Buffer.from([0xa2, value >> 8, value & 0xff]);
  if (typeof value === 'string')
    return Buffer.concat([Buffer.from([0x40 + Buffer.byteLength(value)]), Buffer.from(value)]);
  const entries = Object.entries(value);
  return Buffer.concat([Buffer.from([0xe0 + entries.length]), ...entries.flat().map(encode)]);
}

/** An IPv4 database of one node. Addresses below 128.0.0.0 get the first record, and the others the second. */
export function mmdbOf(databaseType: string, lower: Value, upper = lower): Buffer {
  const SEPARATOR_BYTES = 16;
  const lowerData = encode(lower);
  const node = Buffer.alloc(6);
  // A record points into the data when it is past the count of nodes, here 1, and the separator.
  node.writeUIntBE(1 + SEPARATOR_BYTES, 0, 3);
  node.writeUIntBE(1 + SEPARATOR_BYTES + lowerData.length, 3, 3);
  return Buffer.concat([
    node,
    Buffer.alloc(SEPARATOR_BYTES),
    lowerData,
    encode(upper),
    Buffer.from('\xab\xcd\xefMaxMind.com', 'latin1'),
    encode({
      node_count: 1,
      record_size: 24,
      ip_version: 4,
      binary_format_major_version: 2,
      build_epoch: 1,
      database_type: databaseType,
    }),
  ]);
}
