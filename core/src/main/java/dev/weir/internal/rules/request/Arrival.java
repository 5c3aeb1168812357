package dev.weir.internal.rules.request;

import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A request as it reached the server, before anything there acted on its forwarded headers.
 *
 * @param peer the address at the other end of the connection; empty if there is none
 * @param headers gives every line of a header
 * @param resolved the client, if the server has read the hops from the right and past its own list
 *     of proxies. What other servers make of them is the client's own choice, and is left out.
 */
record Arrival(String peer, Function<String, List<String>> headers, @Nullable String resolved) {
  Arrival(String peer, Function<String, List<String>> headers) {
    this(peer, headers, null);
  }
}
