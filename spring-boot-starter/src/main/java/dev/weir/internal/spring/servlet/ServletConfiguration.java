package dev.weir.internal.spring.servlet;

import org.springframework.context.annotation.Configuration;

/** Limits the requests of a servlet application. */
@Configuration(proxyBeanMethods = false)
public class ServletConfiguration {}
