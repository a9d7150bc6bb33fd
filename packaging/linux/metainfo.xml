<?xml version="1.0" encoding="UTF-8"?>
<component type="desktop-application">
  <id>org.playlistgen.Player</id>
  <name>playlistgen</name>
  <summary>A music player that learns what you want to hear</summary>
  <metadata_license>CC0-1.0</metadata_license>
  <project_license>GPL-3.0-or-later</project_license>
  <description>
    <p>
      Skip a song and the next ones move away from it. See your collection as a map, and drag songs to where they
      belong. File a few songs on shelves, and the rest are placed for you.
    </p>
    <p>It goes by the sound, never changes a music file and never uses the network.</p>
  </description>
  <launchable type="desktop-id">playlistgen.desktop</launchable>
  <provides>
    <binary>playlistgen</binary>
  </provides>
  <content_rating type="oars-1.1"/>
  <releases>
    <release version="$version" date="$day"/>
  </releases>
</component>
