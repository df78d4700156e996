using System;

namespace Surefoot
{
    /// <summary>A call was refused. Unless its status is a panic, nothing has changed.</summary>
    public sealed class SurefootException : Exception
    {
        internal SurefootException(Status status, string message) : base(message) => Status = status;

        /// <summary>The kind of error.</summary>
        public Status Status { get; }
    }
}
