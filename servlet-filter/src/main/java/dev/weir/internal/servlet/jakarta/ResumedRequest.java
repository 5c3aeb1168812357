package dev.weir.internal.servlet.jakarta;

import jakarta.servlet.ServletException;
import jakarta.servlet.ServletInputStream;
import jakarta.servlet.ServletResponse;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.Part;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.UnsupportedEncodingException;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The container's request with an inspected one's body, for {@code startAsync()} and error pages.
 */
final class ResumedRequest extends InspectedRequest {
  private final InspectedRequest inspected;

  ResumedRequest(HttpServletRequest own, ServletResponse response, InspectedRequest inspected) {
    super(own, response);
    this.inspected = inspected;
  }

  @Override
  Set<String> fieldNames() {
    return inspected.fieldNames();
  }

  @Override
  List<String> values(String name, List<String> known) {
    return inspected.values(name, known);
  }

  @Override
  public ServletInputStream getInputStream() throws IOException {
    return inspected.getInputStream();
  }

  @Override
  public BufferedReader getReader() throws IOException {
    return inspected.getReader();
  }

  @Override
  public Collection<Part> getParts() throws IOException, ServletException {
    return inspected.getParts();
  }

  @Override
  public @Nullable Part getPart(String name) throws IOException, ServletException {
    return inspected.getPart(name);
  }

  @Override
  public void setCharacterEncoding(String name) throws UnsupportedEncodingException {
    inspected.setCharacterEncoding(name);
  }

  @Override
  public @Nullable String getCharacterEncoding() {
    return inspected.getCharacterEncoding();
  }
}
