/** Solutions that were used. They live in the store, since a cache that forgot one would let it work again. */
export interface SolutionStore {
  /** Of several calls for one nonce, one gets true. */
  spend(nonce: string, expiresAt: number): Promise<boolean>;
  removeExpired(now: number): Promise<void>;
}
