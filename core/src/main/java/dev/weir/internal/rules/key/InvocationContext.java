package dev.weir.internal.rules.key;

import dev.weir.adapter.Call;
import dev.weir.internal.rules.request.ClientIpResolver;
import dev.weir.internal.rules.request.IpAddress;
import dev.weir.internal.rules.request.Paths;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * All that a key, a cost or a plan can be read from. It works the client's address and the path's
 * segments out once, for all the blocks, exemptions and limits of one decision. It is for one
 * thread at a time.
 */
public final class InvocationContext {
  /**
   * The settings by which every request is read.
   *
   * @param maxBody the most bytes of a body to read
   * @param maxCostBody the same for a cost in JSON, whose body may be a long prompt
   */
  public record Settings(
      ClientIpResolver proxies,
      int maxBody,
      int maxCostBody,
      Map<String, Function<Object, @Nullable Object>> resolvers) {}

  private final Settings settings;
  private final @Nullable Call request;
  private final @Nullable List<?> arguments;
  private final List<String> parameterNames;
  private Function<String, @Nullable String> pathVariables;
  private @Nullable List<List<String>> paths;
  private @Nullable String client;
  private @Nullable IpAddress address;

  private InvocationContext(
      Settings settings,
      @Nullable Call request,
      @Nullable List<?> arguments,
      List<String> parameterNames,
      Function<String, @Nullable String> pathVariables) {
    this.settings = settings;
    this.request = request;
    this.arguments = arguments;
    this.parameterNames = parameterNames;
    this.pathVariables = pathVariables;
  }

  /** The context of a request that is limited itself. */
  public static InvocationContext ofRequest(Settings settings, Call request) {
    return new InvocationContext(settings, request, null, List.of(), name -> null);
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

  /** From now on, takes the path's variables from the route that one limit has matched. */
  public InvocationContext matching(Function<String, @Nullable String> variables) {
    pathVariables = variables;
    return this;
  }

  /** How requests are read. */
  public Settings settings() {
    return settings;
  }

  /** The request; null for a method that is called outside any. */
  public @Nullable Call request() {
    return request;
  }

  /** The limited method's arguments; null if it is the request that is limited. */
  public @Nullable List<?> arguments() {
    return arguments;
  }

  /** The names of that method's parameters, if they are known. */
  public List<String> parameterNames() {
    return parameterNames;
  }

  /** The variables of the route that has matched, or of a method's request. */
  public Function<String, @Nullable String> pathVariables() {
    return pathVariables;
  }

  /** The {@link Paths#readings} of the request, which there must be. */
  public List<List<String>> paths() {
    if (paths == null) {
      paths = Paths.readings(Objects.requireNonNull(request));
    }
    return paths;
  }

  /** The client as a key; null outside a request. */
  public @Nullable String client() {
    if (client == null && request != null) {
      ClientIpResolver proxies = settings.proxies();
      IpAddress known = proxies.trusted().isEmpty() ? null : address();
      client = known == null ? proxies.client(request) : proxies.client(known);
    }
    return client;
  }

  /** The client's address, if it has one. */
  public @Nullable IpAddress address() {
    if (address == null && request != null) {
      address = settings.proxies().address(request);
    }
    return address;
  }
}
