package dev.weir.samples.starter.testing;

import org.springframework.boot.autoconfigure.security.oauth2.resource.reactive.ReactiveOAuth2ResourceServerAutoConfiguration;
import org.springframework.boot.autoconfigure.security.reactive.ReactiveSecurityAutoConfiguration;
import org.springframework.boot.test.autoconfigure.web.reactive.WebFluxTest;

@WebFluxTest(
    excludeAutoConfiguration = {
      ReactiveSecurityAutoConfiguration.class,
      ReactiveOAuth2ResourceServerAutoConfiguration.class
    })
class WebFluxSliceIT extends WebFluxSlice {}
