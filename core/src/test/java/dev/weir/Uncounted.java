package dev.weir;

import dev.weir.internal.runtime.fleet.Census;

/** For tests that count Redis's keys or commands, which the census adds to every second. */
final class Uncounted {
  private Uncounted() {}

  /** Takes a Weir out of the census. */
  static Weir weir(Weir weir) {
    weir.runtime.backend().census().ifPresent(Census::close);
    return weir;
  }
}
