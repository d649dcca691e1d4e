<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-reviewer-matter">
    <comment>Reviewer matter</comment>
    <icon name="reviewer"/>
    <glob pattern="*.reviewer"/>
    <glob pattern="*.reviewer-share"/>
  </mime-type>
</mime-info>
