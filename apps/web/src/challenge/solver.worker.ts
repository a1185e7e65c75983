import { pbkdf2 } from '@noble/hashes/pbkdf2.js';
import { sha256 } from '@noble/hashes/sha2.js';
import { solveChallenge } from 'altcha-lib';
import { deriveKey } from 'altcha-lib/algorithms/web/pbkdf2';
import type { Challenge, DeriveKeyFunction } from 'altcha-lib/types';

// Browsers withhold their own, faster, cryptography from pages on plain http.
const deriveKeyInScript: DeriveKeyFunction = async ({ cost, keyLength }, salt, password) => ({
  derivedKey: pbkdf2(sha256, password, salt, { c: cost, dkLen: keyLength }),
});

self.onmessage = ({ data: challenge }: MessageEvent<Challenge>): void => {
  solveChallenge({ challenge, deriveKey: isSecureContext ? deriveKey : deriveKeyInScript }).then(
    (solution) => self.postMessage(solution),
    reportError,
  );
};
