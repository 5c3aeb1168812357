package dev.weir.samples.starter.testing;

import org.springframework.boot.autoconfigure.security.oauth2.resource.servlet.OAuth2ResourceServerAutoConfiguration;
import org.springframework.boot.autoconfigure.security.servlet.SecurityAutoConfiguration;
import org.springframework.boot.test.autoconfigure.web.servlet.WebMvcTest;

@WebMvcTest(
    properties = Shop.YAML,
    excludeAutoConfiguration = {
      SecurityAutoConfiguration.class,
      OAuth2ResourceServerAutoConfiguration.class
    })
class MvcSliceIT extends MvcSlice {}
