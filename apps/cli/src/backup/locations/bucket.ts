import type { Readable } from 'node:stream';
import { DeleteObjectCommand, GetObjectCommand, paginateListObjectsV2, S3Client } from '@aws-sdk/client-s3';
import { Upload } from '@aws-sdk/lib-storage';
import { MINUTE_MS, OperatorError, SECOND_MS } from '@shorthop/platform';
import type { Settings } from '../../settings/settings';
import { settingError } from '../../settings/values';
import type { BackupLocation } from './location';

/** An upload has at most 10,000 parts, so a file can reach 160 GiB. */
const PART_BYTES = 16 * 2 ** 20;

function connect(settings: Settings): S3Client {
  const { S3_ACCESS_KEY_ID: accessKeyId, S3_SECRET_ACCESS_KEY: secretAccessKey } = settings;
  if (!accessKeyId !== !secretAccessKey) {
    throw settingError(
      'S3_ACCESS_KEY_ID',
      'and SHORTHOP_S3_SECRET_ACCESS_KEY go together; set both or neither',
    );
  }
  // The SDK is bundled, so its notice about which Node its future releases need is nothing that an operator can act on.
  process.env.AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED = 'true';
  const endpoint = settings.S3_ENDPOINT ?? process.env.AWS_ENDPOINT_URL_S3 ?? process.env.AWS_ENDPOINT_URL;
  return new S3Client({
    endpoint,
    forcePathStyle: endpoint !== undefined,
    region: settings.S3_REGION ?? process.env.AWS_REGION ?? 'us-east-1',
    credentials: accessKeyId && secretAccessKey ? { accessKeyId, secretAccessKey } : undefined,
    // The manifest has our own checksums, and not every S3 service takes the SDK's.
    requestChecksumCalculation: 'WHEN_REQUIRED',
    responseChecksumValidation: 'WHEN_REQUIRED',
    requestHandler: { connectionTimeout: 10 * SECOND_MS, socketTimeout: 2 * MINUTE_MS },
  });
}

export function openBucket(address: string, settings: Settings): BackupLocation {
  const [Bucket, ...folders] = address.slice('s3://'.length).split('/');
  if (!Bucket) throw new OperatorError(`${address} names no bucket. Write s3://bucket/prefix.`);
  const prefix = folders.map((folder) => folder && `${folder}/`).join('');
  const client = connect(settings);
  const object = (path: string): { Bucket: string; Key: string } => ({ Bucket, Key: prefix + path });

  return {
    name: `s3://${Bucket}/${prefix}`.slice(0, -1),
    async list() {
      const sizes = new Map<string, number>();
      for await (const { Contents = [] } of paginateListObjectsV2({ client }, { Bucket, Prefix: prefix })) {
        for (const { Key = '', Size = 0 } of Contents) {
          const path = Key.slice(prefix.length);
          if (/^[^/]+\/[^/]+$/.test(path)) sizes.set(path, Size);
        }
      }
      return sizes;
    },
    read: async (path) => (await client.send(new GetObjectCommand(object(path)))).Body as Readable,
    async write(path, Body) {
      await new Upload({
        client,
        params: { ...object(path), Body },
        partSize: PART_BYTES,
        queueSize: 2,
      }).done();
    },
    async remove(path) {
      await client.send(new DeleteObjectCommand(object(path)));
    },
  };
}
