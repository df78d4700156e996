# Cuts Godot's extension_api.json down to the classes that the add-on and the `godot` crate use. With all thousand, the
# crate takes minutes to compile.
[
  "AnimatableBody3D", "Area3D", "BoxShape3D", "CapsuleShape3D", "CollisionPolygon3D", "CollisionShape3D",
  "ConcavePolygonShape3D", "ConvexPolygonShape3D", "CSGShape3D", "CylinderShape3D", "GridMap", "HeightMapShape3D",
  "MeshLibrary", "MultiplayerPeer", "PhysicsServer3D", "ProjectSettings", "RigidBody3D", "SceneMultiplayer",
  "Marker3D", "SphereShape3D", "World3D", "WorldBoundaryShape3D",

  "ClassDB", "EditorPlugin", "Engine", "FileAccess", "GDScript", "OS", "PackedScene", "ResourceLoader", "ResourceSaver",
  "SceneTree", "ScriptExtension", "ScriptLanguageExtension", "Time", "Window", "Node2D"
] as $wanted
| INDEX(.classes[]; .name) as $classes
| ([$wanted[] | recurse($classes[.].inherits // empty)] | INDEX(.)) as $kept
| def is_kept: sub("^[a-z]+::"; "") | split(".")[0] | $kept[.] != null or $classes[.] == null;
  .classes |= map(
    select($kept[.name])
    | .methods |= ((. // []) | map(select([.return_value.type // empty, .arguments[]?.type] | all(is_kept))))
    | .signals |= ((. // []) | map(select([.arguments[]?.type] | all(is_kept))))
  )
| .singletons |= map(select($kept[.type]))
| .native_structures |= map(select(.name | IN("ObjectID", "ScriptLanguageExtensionProfilingInfo")))
