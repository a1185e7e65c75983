/** Solutions that were used. They live in the store, since a cache that forgot one would let it work again. */
export interface SolutionStore {
  /** Marks a nonce as used. Only the first call for it gets true, even among concurrent ones. */
  spend(nonce: string, expiresAt: number): Promise<boolean>;
  removeExpired(now: number): Promise<void>;
}
