package dev.weir.samples.war;

import static jakarta.servlet.http.HttpServletResponse.SC_ACCEPTED;
import static jakarta.servlet.http.HttpServletResponse.SC_BAD_GATEWAY;
import static jakarta.servlet.http.HttpServletResponse.SC_SERVICE_UNAVAILABLE;

import jakarta.servlet.annotation.WebServlet;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.HttpURLConnection;
import java.net.URI;

/** Hands a text to the gateway at SMS_GATEWAY_URL, which bills for every call it gets. */
@WebServlet("/api/sms")
public final class SmsServlet extends HttpServlet {
  private static final long serialVersionUID = 1L;
  private static final int TIMEOUT_MILLIS = 30_000;
  private static final int MAX_TEXT_BYTES = 160;

  @Override
  protected void doPost(HttpServletRequest request, HttpServletResponse response)
      throws IOException {
    String gateway = System.getenv("SMS_GATEWAY_URL");
    if (gateway == null) {
      response.sendError(SC_SERVICE_UNAVAILABLE, "Set SMS_GATEWAY_URL to the gateway's address");
      return;
    }
    byte[] text = request.getInputStream().readNBytes(MAX_TEXT_BYTES);
    try {
      send(URI.create(gateway), text);
      response.setStatus(SC_ACCEPTED);
    } catch (IOException e) {
      log("The SMS gateway failed", e);
      response.sendError(SC_BAD_GATEWAY);
    }
  }

  private static void send(URI gateway, byte[] text) throws IOException {
    HttpURLConnection call = (HttpURLConnection) gateway.toURL().openConnection();
    call.setConnectTimeout(TIMEOUT_MILLIS);
    call.setReadTimeout(TIMEOUT_MILLIS);
    call.setRequestProperty("Content-Type", "text/plain");
    call.setDoOutput(true);
    // A streamed body is never sent a second time.
    call.setFixedLengthStreamingMode(text.length);
    try (OutputStream body = call.getOutputStream()) {
      body.write(text);
    }
    try (InputStream receipt = call.getInputStream()) {
      receipt.transferTo(OutputStream.nullOutputStream());
    }
  }
}
