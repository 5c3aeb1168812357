package dev.weir.samples.saas;

import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpFilter;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import org.springframework.stereotype.Component;

/** Notes the user's organisation and plan in attributes, which a client cannot set. */
@Component
final class AccountFilter extends HttpFilter {
  private static final long serialVersionUID = 1;

  @Override
  protected void doFilter(
      HttpServletRequest request, HttpServletResponse response, FilterChain chain)
      throws IOException, ServletException {
    Account.named(request.getRemoteUser())
        .ifPresent(
            account -> {
              request.setAttribute("organisation", account.organisation());
              request.setAttribute("plan", account.plan());
            });
    chain.doFilter(request, response);
  }
}
