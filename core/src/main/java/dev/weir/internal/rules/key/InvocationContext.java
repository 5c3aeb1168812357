package dev.weir.internal.rules.key;

import dev.weir.adapter.Call;
import dev.weir.internal.rules.request.ClientIpResolver;
import dev.weir.internal.rules.request.IpAddress;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * All that a key, a cost or a plan can be read from.
 *
 * @param request null for a method that is called outside any request
 * @param arguments those of the limited method; null if it is the request that is limited
 * @param parameterNames that method's, if they are known
 * @param pathVariables those of the route that matched, or of a method's request
 */
public record InvocationContext(
    Settings settings,
    @Nullable Call request,
    @Nullable List<?> arguments,
    List<String> parameterNames,
    Function<String, @Nullable String> pathVariables) {

  /**
   * The settings by which every request is read.
   *
   * @param maxBody the most bytes of a body to read
   */
  public record Settings(
      ClientIpResolver proxies,
      int maxBody,
      Map<String, Function<Object, @Nullable Object>> resolvers) {}

  /** The context of a request that is limited itself. */
  public static InvocationContext ofRequest(
      Settings settings, Call request, Function<String, @Nullable String> pathVariables) {
    return new InvocationContext(settings, request, null, List.of(), pathVariables);
  }

  /** The context of a call to a limited method. */
  public static InvocationContext of(
      Settings settings, @Nullable Call request, List<?> arguments, List<String> parameterNames) {
    return new InvocationContext(
        settings,
        request,
        arguments,
        parameterNames,
        request == null ? name -> null : request::pathVariable);
  }

  /** The client as a key; null outside a request. */
  public @Nullable String client() {
    return request == null ? null : settings.proxies().client(request);
  }

  /** The client's address, if it has one. */
  public @Nullable IpAddress address() {
    return request == null ? null : settings.proxies().address(request);
  }
}
