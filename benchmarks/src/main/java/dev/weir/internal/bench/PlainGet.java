package dev.weir.internal.bench;

import dev.weir.internal.request.Request;
import dev.weir.internal.request.Response;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A GET without headers, and its response, outside any container. */
final class PlainGet implements Request, Response {
  private final Map<String, Object> attributes = new HashMap<>();
  private final Map<String, String> sent = new HashMap<>();
  private final String path;
  private final String peer;
  private int status = 200;

  PlainGet(String path, String peer) {
    this.path = path;
    this.peer = peer;
  }

  @Override
  public String method() {
    return "GET";
  }

  @Override
  public String context() {
    return "";
  }

  @Override
  public String path() {
    return path;
  }

  @Override
  public String uri() {
    return path;
  }

  @Override
  public String query() {
    return "";
  }

  @Override
  public byte[] body(int most) {
    return new byte[0];
  }

  @Override
  public List<String> containerParameters(String name) {
    return List.of();
  }

  @Override
  public Object original() {
    return this;
  }

  @Override
  public @Nullable Object applicationAttribute(String name) {
    return null;
  }

  @Override
  public String peer() {
    return peer;
  }

  @Override
  public List<String> headers(String name) {
    return List.of();
  }

  @Override
  public @Nullable String principal() {
    return null;
  }

  @Override
  public @Nullable Object attribute(String name) {
    return attributes.get(name);
  }

  @Override
  public void setAttribute(String name, Object value) {
    attributes.put(name, value);
  }

  @Override
  public @Nullable String header(String name) {
    return sent.get(name);
  }

  @Override
  public void setHeader(String name, String value) {
    sent.put(name, value);
  }

  @Override
  public void addHeader(String name, String value) {
    sent.merge(name, value, (first, second) -> first + ", " + second);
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
  }
}
