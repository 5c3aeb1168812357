package dev.weir.testkit;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;

/** Looks into a Redis without going through the client library that is under test. */
public final class RedisConnection implements AutoCloseable {
  /** A reply: its text (empty for nil), and its items if it is an array. */
  public record Reply(String text, List<Reply> items) {
    /** The reply as an integer. */
    public long number() {
      return Long.parseLong(text);
    }

    /** The text of each item. */
    public List<String> texts() {
      return items.stream().map(Reply::text).toList();
    }
  }

  private final Socket socket;
  private final InputStream in;

  RedisConnection(int port) {
    try {
      socket = new Socket(InetAddress.getLoopbackAddress(), port);
      socket.setSoTimeout(30_000);
      in = new BufferedInputStream(socket.getInputStream());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Runs a command. An error reply is thrown as an {@link IllegalStateException}. */
  public synchronized Reply call(Object... words) {
    StringBuilder request = new StringBuilder("*" + words.length + "\r\n");
    for (Object word : words) {
      String text = word.toString();
      request.append('$').append(text.length()).append("\r\n").append(text).append("\r\n");
    }
    try {
      socket.getOutputStream().write(request.toString().getBytes(ISO_8859_1));
      return reply();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void close() {
    try {
      socket.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private Reply reply() throws IOException {
    String line = line();
    String rest = line.substring(1);
    return switch (line.charAt(0)) {
      case '-' -> throw new IllegalStateException(rest);
      case '$' -> new Reply(bulk(Integer.parseInt(rest)), List.of());
      case '*' -> new Reply("", items(Integer.parseInt(rest)));
      default -> new Reply(rest, List.of());
    };
  }

  private String bulk(int length) throws IOException {
    return length < 0 ? "" : new String(in.readNBytes(length + 2), 0, length, ISO_8859_1);
  }

  private List<Reply> items(int count) throws IOException {
    List<Reply> items = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      items.add(reply());
    }
    return items;
  }

  private String line() throws IOException {
    StringBuilder line = new StringBuilder();
    for (int c = in.read(); c != '\n'; c = in.read()) {
      if (c < 0) {
        throw new EOFException("Redis closed the connection");
      }
      line.append((char) c);
    }
    return line.substring(0, line.length() - 1);
  }
}
