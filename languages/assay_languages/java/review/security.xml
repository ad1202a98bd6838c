<?xml version="1.0"?>
<ruleset name="security" xmlns="http://pmd.sourceforge.net/ruleset/2.0.0">
  <description>docs/linters.md gives the reasons for these, and against others.</description>

  <rule ref="category/java/bestpractices.xml/AvoidMessageDigestField"/>
  <rule ref="category/java/bestpractices.xml/AvoidUsingHardCodedIP"/>

  <rule ref="category/java/codestyle.xml/AvoidUsingNativeCode"/>

  <rule ref="category/java/errorprone.xml/AvoidAccessibilityAlteration"/>

  <rule ref="category/java/security.xml/HardCodedCryptoKey"/>
  <rule ref="category/java/security.xml/InsecureCryptoIv"/>
</ruleset>
