package dev.weir.internal.rules.request;

import java.util.Collections;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A response outside any container, which keeps what is done to it. It is for one thread. */
public final class KeptResponse implements Response {
  private final Map<String, String> headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
  private int status = 200;
  private String contentType = "";
  private byte[] body = {};

  /** Its headers, each with its lines joined by commas. */
  public Map<String, String> headers() {
    return Collections.unmodifiableMap(headers);
  }

  /** The type of the body that was sent; empty if none was. */
  public String contentType() {
    return contentType;
  }

  /** The body that was sent. */
  public byte[] body() {
    return body.clone();
  }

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
    this.contentType = contentType;
    this.body = body;
  }
}
