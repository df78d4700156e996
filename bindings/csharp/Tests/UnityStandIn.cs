// Just enough of Unity's names for the example in docs/unreal-and-unity.md to compile. It proves nothing about Unity.
namespace UnityEngine
{
    public struct Vector3
    {
        public float x, y, z;

        public Vector3(float x, float y, float z)
        {
            this.x = x;
            this.y = y;
            this.z = z;
        }
    }

    public class Transform
    {
        public Vector3 position;
    }

    public class MonoBehaviour
    {
        public Transform transform = new Transform();
    }

    public static class Time
    {
        public static float fixedDeltaTime => 0.02f;
        public static double timeAsDouble => 0;
        public static double fixedTimeAsDouble => 0;
    }

    public static class Mathf
    {
        public static float Clamp01(float value) => System.Math.Min(System.Math.Max(value, 0), 1);
    }
}
