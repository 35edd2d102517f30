// Keeps something up to date with a request that changes faster than it can be answered.

const MOST_RUNNING = 3;

/**
 * Requests about one subject, such as the steps of a slider, run one at a time and skip to the
 * newest. A new subject does not wait, so answers can cross: one that is overtaken is dropped.
 */
export class Latest {
  #wanted = null;
  #running = new Set();
  #count = 0;
  #shown = 0;

  /** `show` gets the request, its `answer` or `error`, and whether it is still the one wanted. */
  constructor(fetch, show) {
    this.fetch = fetch;
    this.show = show;
  }

  /** Returns whether the request is a new one. */
  want(request, subject = "") {
    const key = JSON.stringify(request);
    if (key === this.#wanted?.key) return false;
    this.#wanted = { request, key, subject, number: ++this.#count, started: false };
    this.#start();
    return true;
  }

  async #start() {
    const job = this.#wanted;
    const waits = [...this.#running].some((other) => other.subject === job.subject);
    if (job.started || waits || this.#running.size >= MOST_RUNNING) return;
    job.started = true;
    this.#running.add(job);
    const outcome = await this.fetch(job.request).then(
      (answer) => ({ answer }),
      (error) => ({ error }),
    );
    this.#running.delete(job);
    this.#start();
    const isCurrent = job === this.#wanted;
    const isStep = !outcome.error && job.subject === this.#wanted.subject;
    if (job.number > this.#shown && (isCurrent || isStep)) {
      this.#shown = job.number;
      this.show({ request: job.request, ...outcome, isCurrent });
    }
  }
}
