package dev.weir.internal.agent.http;

import dev.weir.internal.request.Response;
import java.lang.reflect.Method;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Collects a response, and builds the JAX-RS one from it. */
final class JaxRsAnswer implements Response {
  private final Map<String, String> headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
  private int status;
  private byte[] body = {};

  @Override
  public @Nullable String header(String name) {
    return headers.get(name);
  }

  @Override
  public void setHeader(String name, String value) {
    headers.put(name, value);
  }

  @Override
  public void addHeader(String name, String value) {
    headers.merge(name, value, (first, second) -> first + ", " + second);
  }

  @Override
  public int status() {
    return status;
  }

  @Override
  public boolean isCommitted() {
    return false;
  }

  @Override
  public void send(int status, String contentType, byte[] body) {
    this.status = status;
    this.body = body;
    headers.put("Content-Type", contentType);
  }

  /** Takes the application's {@code ws.rs.core.Response} class, and gives an instance of it. */
  Object build(Class<?> responseClass) throws ReflectiveOperationException {
    Method start = responseClass.getMethod("status", int.class);
    Class<?> builderClass = start.getReturnType();
    Object builder = start.invoke(null, status);
    Method header = builderClass.getMethod("header", String.class, Object.class);
    for (Map.Entry<String, String> entry : headers.entrySet()) {
      header.invoke(builder, entry.getKey(), entry.getValue());
    }
    builderClass.getMethod("entity", Object.class).invoke(builder, (Object) body);
    return builderClass.getMethod("build").invoke(builder);
  }
}
