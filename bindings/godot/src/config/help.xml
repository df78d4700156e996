<?xml version="1.0" encoding="UTF-8"?>
<class name="SurefootConfig" inherits="Resource">
<brief_description>The settings of a [SurefootBody3D], in metres, seconds and degrees.</brief_description>
<description>Bodies can share one, and follow its changes while the game runs. A value that is out of range is refused with an error.</description>
<methods>
<method name="from_preset" qualifiers="static">
<return type="SurefootConfig"/><param index="0" name="name" type="String"/>
<description>A new config with the values of one of the presets that [member load_preset] lists.</description>
</method>
<method name="get_problem">
<return type="String"/>
<description>Names the settings that do not fit together, such as a height of under two radii. It is empty if all do.</description>
</method>
</methods>
<members>
<member name="load_preset" type="String">Overwrites every setting with those of a preset.</member>
<!-- settings -->
</members>
</class>
